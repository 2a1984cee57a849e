import type { ReactNode } from 'react';
import { Page } from '../ui/page.tsx';

/** The pages at and under `/sources`. */
export default function SourcesRoutes(): ReactNode {
  return <Page title="Connected Tools" />;
}
