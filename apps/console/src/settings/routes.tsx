import type { ReactNode } from 'react';
import { Page } from '../ui/page.tsx';

/** The pages at and under `/settings`. */
export default function SettingsRoutes(): ReactNode {
  return <Page title="Settings" />;
}
