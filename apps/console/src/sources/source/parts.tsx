import { Stack } from '@mantine/core';
import type { ListedSource } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { useRoute } from 'wouter';
import { useIsAdmin } from '../../shell/workspace.ts';
import { ToolList } from '../tools/tool-list.tsx';
import { Credentials } from './credentials.tsx';
import { Doctor } from './doctor.tsx';
import { Guide } from './guide.tsx';
import { Permissions } from './permissions.tsx';
import { Settings } from './settings.tsx';

interface PartKind {
  path: string;
  label: string;
  Content: (props: { source: ListedSource }) => ReactNode;
  isFor: (source: ListedSource, isAdmin: boolean) => boolean;
  /** Whether it holds text that may not be saved yet. */
  hasDraft?: true;
}

const PARTS: PartKind[] = [
  { path: '', label: 'Tools', Content: ToolList, isFor: () => true },
  { path: '/permissions', label: 'Permissions', Content: Permissions, isFor: (_source, isAdmin) => isAdmin },
  { path: '/guide', label: 'Guide', Content: Guide, isFor: () => true, hasDraft: true },
  {
    path: '/credentials',
    label: 'Credentials',
    Content: Credentials,
    isFor: ({ type, look }, isAdmin) => !!look?.acceptsSignIn || (isAdmin && ['mcp', 'api'].includes(type)),
  },
  { path: '/doctor', label: 'Doctor', Content: Doctor, isFor: (_source, isAdmin) => isAdmin },
  {
    path: '/settings',
    label: 'Settings',
    Content: Settings,
    isFor: (_source, isAdmin) => isAdmin,
    hasDraft: true,
  },
];

export type Part = PartKind & { href: string };

export function usePartsOf(source: ListedSource): Part[] {
  const isAdmin = useIsAdmin();
  return PARTS.filter(({ isFor }) => isFor(source, isAdmin)).map((part) => ({
    ...part,
    href: `/sources/${source.slug}${part.path}`,
  }));
}

/** Once it has been worked in, a part with a draft is only hidden while another shows, so that nothing typed is lost. */
export function PartView({ part, source }: { part: Part; source: ListedSource }): ReactNode {
  const [isCurrent] = useRoute(part.href);
  const [isKept, setKept] = useState(false);
  if (!isCurrent && !isKept) return null;
  const keep = (): void => setKept(!!part.hasDraft);
  return (
    <Stack gap="lg" mt="lg" display={isCurrent ? undefined : 'none'} onChange={keep} onClick={keep}>
      <part.Content source={source} />
    </Stack>
  );
}
