import { Anchor, Group, Stack, Text, Title } from '@mantine/core';
import { ChevronLeft } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef } from 'react';
import { Link } from 'wouter';
import classes from './ui.module.css';

interface PageProps {
  title: string;
  icon?: ReactNode;
  lead?: ReactNode;
  back?: { href: string; label: string };
  /** The page's main control, on the heading's line. */
  aside?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, icon, lead, back, aside, children }: PageProps): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  // As after a full page load: from the top, for the eye, the keyboard and a screen reader.
  useEffect(() => {
    window.scrollTo(0, 0);
    if (document.activeElement?.tagName !== 'INPUT') heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <Stack gap="lg">
      <title>{`${title} · Sluice`}</title>
      <Stack gap={4} align="flex-start">
        {back && (
          <Anchor component={Link} href={back.href} size="sm" className={classes.back}>
            <ChevronLeft size={16} />
            {back.label}
          </Anchor>
        )}
        <Group justify="space-between" w="100%" gap="xs">
          <Group gap="sm" wrap="nowrap">
            {icon}
            <Title ref={heading} tabIndex={-1} className={classes.heading}>
              {title}
            </Title>
          </Group>
          {aside}
        </Group>
        {lead && (
          <Text size="sm" c="dimmed">
            {lead}
          </Text>
        )}
      </Stack>
      {children}
    </Stack>
  );
}

interface SectionProps {
  title: ReactNode;
  lead?: ReactNode;
  /** A control on the heading's line. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Section({ title, lead, aside, children }: SectionProps): ReactNode {
  const id = useId();
  return (
    <Stack component="section" aria-labelledby={id} gap="xs" mt={4}>
      <div>
        <Group justify="space-between" mb={aside && lead ? 4 : 0}>
          <Title order={2} id={id}>
            {title}
          </Title>
          {aside}
        </Group>
        {lead && (
          <Text size="sm" c="dimmed">
            {lead}
          </Text>
        )}
      </div>
      {children}
    </Stack>
  );
}

/** A page's decision. It stays in reach of a thumb however long the page is. */
export function ActionBar({ children }: { children: ReactNode }): ReactNode {
  return (
    <Stack gap="xs" className={classes.actionBar}>
      {children}
    </Stack>
  );
}
