import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import classes from './ui.module.css';

interface Tab {
  href: string;
  label: ReactNode;
}

/** Links between the parts of one page, each of which has an address of its own. */
export function Tabs({
  label,
  tabs,
  keepsQuery,
}: {
  label: string;
  tabs: Tab[];
  keepsQuery?: boolean;
}): ReactNode {
  const [path] = useLocation();
  const [current] = tabs
    .filter(({ href }) => `${path}/`.startsWith(`${href}/`))
    .sort((a, b) => b.href.length - a.href.length);
  return (
    <div role="group" aria-label={label} className={classes.tabs}>
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={keepsQuery ? tab.href + location.search : tab.href}
          aria-current={tab === current ? 'page' : undefined}
          className="mantine-focus-auto"
        >
          {tab.label}
        </Link>
      ))}
    </div>
  );
}
