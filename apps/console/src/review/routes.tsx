import type { ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { NoSuchPage } from '../ui/not-found.tsx';
import { ReviewPage } from './review-page.tsx';
import { ReviewsPage } from './reviews-page.tsx';

export default function ReviewRoutes(): ReactNode {
  return (
    <Switch>
      <Route path="/review" component={ReviewsPage} />
      <Route path="/review/:slug">{({ slug }) => <ReviewPage key={slug} slug={slug} />}</Route>
      <Route component={NoSuchPage} />
    </Switch>
  );
}
