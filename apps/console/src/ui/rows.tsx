import { Paper, Text } from '@mantine/core';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import classes from './ui.module.css';

export function Rows({ children }: { children: ReactNode }): ReactNode {
  return (
    <Paper component="ul" className={classes.rows}>
      {children}
    </Paper>
  );
}

interface RowProps {
  title: ReactNode;
  detail: ReactNode;
  /** One line of text, cut to fit. */
  preview?: ReactNode;
  /** Makes the whole row a link. */
  href?: string;
  start?: ReactNode;
  end?: ReactNode;
}

export function Row({ title, detail, preview, href, start, end }: RowProps): ReactNode {
  const content = (
    <>
      {start}
      <div className={classes.rowText}>
        <Text fw={600} className={classes.rowTitle}>
          {title}
        </Text>
        <Text size="sm" c="dimmed">
          {detail}
        </Text>
        {preview && <div className={classes.preview}>{preview}</div>}
      </div>
      {end}
    </>
  );
  return (
    <li>
      {href ? (
        <Link href={href} className={`${classes.row} mantine-focus-auto`}>
          {content}
          <ChevronRight size={18} />
        </Link>
      ) : (
        <div className={classes.row}>{content}</div>
      )}
    </li>
  );
}

/** Named values. `stacked` puts each under its name; `wide` does so only on a narrow screen. */
export function Facts({ layout, children }: { layout?: 'stacked' | 'wide'; children: ReactNode }): ReactNode {
  return (
    <Paper component="dl" className={classes.facts} mod={{ layout }}>
      {children}
    </Paper>
  );
}

export function Fact({ name, children }: { name: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}
