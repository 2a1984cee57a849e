import type { ReactNode } from 'react';
import { Page } from '../ui/page.tsx';

/** The pages at and under `/libraries`. */
export default function LibrariesRoutes(): ReactNode {
  return <Page title="Libraries" />;
}
