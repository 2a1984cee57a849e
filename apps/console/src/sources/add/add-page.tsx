import { ClipboardPaste } from 'lucide-react';
import type { ReactNode } from 'react';
import { NoSuchPage } from '../../ui/not-found.tsx';
import { Page } from '../../ui/page.tsx';
import { Row, Rows } from '../../ui/rows.tsx';
import { ADD_PATH, type Kind, KINDS } from '../kinds.ts';
import { KindIcon } from '../source-icon.tsx';
import classes from '../sources.module.css';
import { AddForm } from './add-form.tsx';
import { ImportForm } from './import-form.tsx';

const BACK = { href: ADD_PATH, label: 'Add a source' };
const IMPORT = {
  title: 'Import a client config',
  lead: 'Paste or drop the file of Claude, Cursor, VS Code, Codex, Gemini, Windsurf or Zed.',
};

export function AddPage({ kind }: { kind: string | undefined }): ReactNode {
  if (kind === undefined) return <Choice />;
  if (kind === 'import') {
    return (
      <Page {...IMPORT} back={BACK}>
        <ImportForm />
      </Page>
    );
  }
  if (!Object.hasOwn(KINDS, kind)) return <NoSuchPage />;
  const { label, purpose } = KINDS[kind as Kind];
  return (
    <Page title={`Add a ${label}`} lead={purpose} back={BACK}>
      <AddForm kind={kind as Kind} />
    </Page>
  );
}

function Choice(): ReactNode {
  return (
    <Page
      title="Add a source"
      lead="Sluice keeps its credentials, and agents never hold them."
      back={{ href: '/sources', label: 'Connected Tools' }}
    >
      <Rows>
        {Object.entries(KINDS).map(([kind, { label, purpose }]) => (
          <Row
            key={kind}
            href={`${ADD_PATH}/${kind}`}
            start={<KindIcon kind={kind as Kind} />}
            title={label}
            detail={purpose}
          />
        ))}
      </Rows>
      <Rows>
        <Row
          href={`${ADD_PATH}/import`}
          start={
            <span className={classes.icon}>
              <ClipboardPaste size={18} />
            </span>
          }
          title={IMPORT.title}
          detail={IMPORT.lead}
        />
      </Rows>
    </Page>
  );
}
