import { type LibraryView, listLibraries } from '@sluice/contracts';
import { Library } from 'lucide-react';
import type { ReactNode } from 'react';
import { Redirect, useRoute } from 'wouter';
import { useAll } from '../api/hooks.ts';
import { useIsAdmin } from '../shell/workspace.ts';
import { Exact } from '../text/exact.tsx';
import { NotFound } from '../ui/not-found.tsx';
import { Page } from '../ui/page.tsx';
import { Row, Rows } from '../ui/rows.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { TextLink } from '../ui/text-link.tsx';
import { LibraryPage } from './library-page.tsx';
import { LibraryContext } from './places.ts';

/** The pages at and under `/libraries`. */
export default function LibrariesRoutes(): ReactNode {
  const [, params] = useRoute<{ library: string; view?: string }>('/libraries/:library/:view?/*?');
  const libraries = useAll(listLibraries, {});
  const { data } = libraries;
  if (!params && data?.length === 1) return <Redirect to={`/libraries/${data[0]!.library}/files`} replace />;
  if (!params || !data) {
    return (
      <Page
        title="Libraries"
        lead="Markdown that people and agents write together. Every version names its author."
      >
        <Loaded query={libraries}>{(all) => <Choice libraries={all} />}</Loaded>
      </Page>
    );
  }
  const library = data.find((each) => each.library === params.library);
  if (!library)
    return (
      <NotFound title="No such library">It does not exist, is switched off, or is not open to you.</NotFound>
    );
  return (
    <LibraryContext key={library.library} value={library}>
      <LibraryPage view={params.view} hasSiblings={data.length > 1} />
    </LibraryContext>
  );
}

function Choice({ libraries }: { libraries: LibraryView[] }): ReactNode {
  const isAdmin = useIsAdmin();
  if (libraries.length === 0) {
    return (
      <Empty icon={Library} title="No library is open to you">
        {isAdmin ? (
          <>
            Add one, or switch one on, under <TextLink href="/sources">Connected Tools</TextLink>.
          </>
        ) : (
          'An admin can grant you one.'
        )}
      </Empty>
    );
  }
  return (
    <Rows>
      {libraries.map(({ library, name, tagline }) => (
        <Row
          key={library}
          href={`/libraries/${library}/files`}
          title={<Exact>{name}</Exact>}
          detail={<Exact>{tagline ?? library}</Exact>}
        />
      ))}
    </Rows>
  );
}
