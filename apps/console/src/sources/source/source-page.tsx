import { Group } from '@mantine/core';
import { type ListedSource, listSources } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { Redirect, Route, Switch } from 'wouter';
import { useAll } from '../../api/hooks.ts';
import { useIsAdmin } from '../../shell/workspace.ts';
import { Exact } from '../../text/exact.tsx';
import { counted } from '../../text/wording.ts';
import { NotFound } from '../../ui/not-found.tsx';
import { Page } from '../../ui/page.tsx';
import { Failure, Loaded } from '../../ui/states.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { kindOf, KINDS } from '../kinds.ts';
import { SourceIcon } from '../source-icon.tsx';
import { SourceSwitch, useSwitching } from '../source-switch.tsx';
import { Status } from '../status.tsx';
import { ToolPage } from '../tools/tool-page.tsx';
import { tokens } from '../wording.ts';
import { Attention } from './attention.tsx';
import { type Part, PartView, usePartsOf } from './parts.tsx';

export function SourcePage({ slug }: { slug: string }): ReactNode {
  // The gateway answers this from memory, so it is what stays live.
  const sources = useAll(listSources, {});
  return (
    <Loaded query={sources}>
      {(all) => {
        const source = all.find((each) => each.slug === slug);
        if (!source)
          return <NotFound title="No such source">It was removed, or you have no grant for it.</NotFound>;
        return <Source source={source} />;
      }}
    </Loaded>
  );
}

function Source({ source }: { source: ListedSource }): ReactNode {
  const parts = usePartsOf(source);
  return (
    <>
      <Switch>
        <Route path="/sources/:slug/tools/:name">
          {({ name }) => <ToolPage key={name} source={source} name={name} />}
        </Route>
        <Route>
          <Overview source={source} parts={parts} />
        </Route>
      </Switch>
      {parts.map((part) => (
        <PartView key={part.href} part={part} source={source} />
      ))}
    </>
  );
}

function Overview({ source, parts }: { source: ListedSource; parts: Part[] }): ReactNode {
  const { slug, name, type, toolCount, tokenCost, look } = source;
  const isAdmin = useIsAdmin();
  const switching = useSwitching(slug);
  const facts = [
    KINDS[kindOf(source)].label,
    name !== slug && slug,
    toolCount > 0 && `${counted(toolCount, 'tool')} · ${tokens(tokenCost)}`,
  ];
  return (
    <Page
      title={name}
      icon={<SourceIcon source={source} />}
      back={{ href: '/sources', label: 'Connected Tools' }}
      aside={
        <Group gap="md" wrap="nowrap" fz="sm">
          <Status source={source} />
          {isAdmin && <SourceSwitch source={source} switching={switching} />}
        </Group>
      }
      lead={
        <>
          {look?.tagline && (
            <>
              <Exact>{look.tagline}</Exact>
              <br />
            </>
          )}
          {facts.filter(Boolean).join(' · ')}
          {type === 'library' && (
            <>
              {' · '}
              <TextLink href={`/libraries/${slug}`}>Open its files</TextLink>
            </>
          )}
        </>
      }
    >
      <Failure error={switching.error} />
      <Attention source={source} />
      <Tabs label="Parts of the source" tabs={parts} />
      <Switch>
        {parts.map(({ href }) => (
          <Route key={href} path={href} />
        ))}
        <Route>
          <Redirect to={`/sources/${slug}`} replace />
        </Route>
      </Switch>
    </Page>
  );
}
