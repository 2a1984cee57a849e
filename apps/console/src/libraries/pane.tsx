import { Anchor, Group, Stack, Text, Title } from '@mantine/core';
import { namesIn } from '@sluice/contracts';
import { Fragment, type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import { Exact } from '../text/exact.tsx';
import classes from './libraries.module.css';
import { useLibrary } from './places.ts';

interface PaneProps {
  title: string;
  /** The path that the links above the title lead down to. */
  under?: string;
  lead?: ReactNode;
  controls?: ReactNode;
  children: ReactNode;
}

/** The part of a library's page beside the tree. */
export function Pane({ title, under, lead, controls, children }: PaneProps): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  // The control that led here may have gone with the pane before.
  useEffect(() => {
    window.scrollTo(0, 0);
    if (document.activeElement === document.body) heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <Stack gap="sm">
      <div>
        {under && <Crumbs path={under} />}
        <Group justify="space-between" gap="xs" mih={36}>
          <Title order={2} ref={heading} tabIndex={-1} className={classes.title}>
            <Exact>{title}</Exact>
          </Title>
          <Group gap="xs">{controls}</Group>
        </Group>
        {lead && (
          <Text size="sm" c="dimmed" mt={2}>
            {lead}
          </Text>
        )}
      </div>
      {children}
    </Stack>
  );
}

function Crumbs({ path }: { path: string }): ReactNode {
  const { hrefOf } = useLibrary();
  const names = namesIn(path);
  return (
    <Group role="group" aria-label="Path" gap="0 6" c="dimmed" fz="sm">
      {['All files', ...names].map((name, depth) => (
        <Fragment key={depth}>
          <Anchor
            component={Link}
            href={hrefOf('files', `/${names.slice(0, depth).join('/')}`)}
            inherit
            py={2}
          >
            <Exact>{name}</Exact>
          </Anchor>
          /
        </Fragment>
      ))}
    </Group>
  );
}
