import { useIntersection } from '@mantine/hooks';
import { ICON_TYPES, type ListedSource, showIcon } from '@sluice/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { clientFor } from '../api/client.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { type Kind, kindOf, KINDS } from './kinds.ts';
import classes from './sources.module.css';

export function SourceIcon({ source }: { source: ListedSource }): ReactNode {
  const { iconDigest, iconText } = source.look ?? {};
  if (iconDigest) return <ImageIcon slug={source.slug} digest={iconDigest} />;
  if (!iconText) return <KindIcon kind={kindOf(source)} />;
  return (
    <span aria-hidden className={classes.icon}>
      {iconText}
    </span>
  );
}

export function KindIcon({ kind }: { kind: Kind }): ReactNode {
  const { icon: Icon } = KINDS[kind];
  return (
    <span aria-hidden className={classes.icon}>
      <Icon size={18} />
    </span>
  );
}

/** Fetched once it is in sight. In an <img>, an SVG runs no script and loads nothing. */
function ImageIcon({ slug, digest }: { slug: string; digest: string }): ReactNode {
  const workspace = useWorkspace().slug;
  const { ref, entry } = useIntersection();
  const { data: image } = useQuery({
    queryKey: ['icon', digest],
    queryFn: async () => (await clientFor(workspace).call(showIcon, { slug })).image,
    enabled: !!entry?.isIntersecting,
    staleTime: 'static',
  });
  return (
    <span ref={ref} className={classes.icon} data-image>
      {image && <img alt="" src={`data:${ICON_TYPES[image.extension]};base64,${image.data}`} />}
    </span>
  );
}
