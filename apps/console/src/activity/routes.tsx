import type { ReactNode } from 'react';
import { Page } from '../ui/page.tsx';

/** The pages at and under `/activity`. */
export default function ActivityRoutes(): ReactNode {
  return <Page title="Activity" />;
}
