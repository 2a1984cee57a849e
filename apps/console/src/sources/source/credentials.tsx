import { Stack } from '@mantine/core';
import {
  type ListedSource,
  placesOf,
  secretNamesIn,
  secretNamesOf,
  setSecrets,
  type SourceDetail,
} from '@sluice/contracts';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '../../api/hooks.ts';
import { SecretFields, typedSecrets } from '../../review/secret-fields.tsx';
import { useIsAdmin } from '../../shell/workspace.ts';
import { Form } from '../../ui/form.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { SaveRow, testedOutcome } from './save-row.tsx';
import { SignIns } from './sign-ins.tsx';
import { useDetail } from './use-following.ts';

export function Credentials({ source }: { source: ListedSource }): ReactNode {
  return (
    <>
      {source.look?.acceptsSignIn && <SignIns slug={source.slug} />}
      {useIsAdmin() && <Secrets source={source} />}
    </>
  );
}

function Secrets({ source }: { source: ListedSource }): ReactNode {
  const none = !source.look?.acceptsSignIn && (
    <Empty icon={KeyRound} title="It has no secrets">
      To give it a token, a header or a variable, change its settings.
    </Empty>
  );
  return (
    <Loaded query={useDetail(source)}>
      {(detail) => (secretNamesOf(detail.config).length > 0 ? <SecretsForm source={detail} /> : none)}
    </Loaded>
  );
}

function SecretsForm({ source: { slug, config, missingSecrets } }: { source: SourceDetail }): ReactNode {
  const save = useAction(setSecrets);
  const places = placesOf(config);
  const secrets = secretNamesOf(config).map((name) => ({
    name,
    usedIn: places.filter(([, value]) => secretNamesIn(value).includes(name)).map(([place]) => place),
    isSet: !missingSecrets.includes(name),
  }));
  return (
    <Form
      onSubmit={(form) =>
        save.mutate({ slug, secrets: typedSecrets(form, secrets) }, { onSuccess: () => form.reset() })
      }
    >
      <Stack>
        <SecretFields secrets={secrets} />
        <SaveRow verb="Save and test" action={save} outcome={testedOutcome(save.data)} />
      </Stack>
    </Form>
  );
}
