import type { ReactNode } from 'react';
import { Page } from '../ui/page.tsx';

/** The pages at and under `/agents`. */
export default function AgentsRoutes(): ReactNode {
  return <Page title="Agents" />;
}
