import { Button, Stack } from '@mantine/core';
import { setSecrets, type SourceDetail, testSource, type TrustReview } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { useAction } from '../api/hooks.ts';
import { SignInButton } from '../sign-ins/sign-in-button.tsx';
import { Connected } from '../sources/connected.tsx';
import { nextStepOf, wantsSignIn } from '../sources/wording.ts';
import { Exact, ExactBlock } from '../text/exact.tsx';
import { Form } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { ActionBar } from '../ui/page.tsx';
import { Fact, Facts } from '../ui/rows.tsx';
import { Failure } from '../ui/states.tsx';
import { SecretFields, typedSecrets } from './secret-fields.tsx';

interface TestResultProps extends Pick<TrustReview, 'secrets'> {
  source: SourceDetail;
}

/** How a source that was just trusted did in its connection test. */
export function TestResult({ source: first, secrets }: TestResultProps): ReactNode {
  const [source, setSource] = useState(first);
  if (source.connectionStatus !== 'connected') {
    return <FailedTest key={source.observedAt} source={source} secrets={secrets} onTested={setSource} />;
  }
  return <Connected title="Trusted and connected" source={source} />;
}

/** The cause, and a way to mend the likeliest one: a mistyped secret. */
function FailedTest({
  source,
  secrets,
  onTested,
}: TestResultProps & { onTested: (source: SourceDetail) => void }): ReactNode {
  const { slug, connectionStatus, connectionError, diagnosis, stderrTail } = source;
  const retest = useAction(testSource);
  const replace = useAction(setSecrets);
  const submit = (form: HTMLFormElement): void => {
    const typed = typedSecrets(form, secrets);
    if (Object.keys(typed).length > 0)
      return replace.mutate({ slug, secrets: typed }, { onSuccess: onTested });
    // An admin's test is answered in full.
    retest.mutate({ slug }, { onSuccess: (tested) => onTested(tested as SourceDetail) });
  };
  return (
    <Form onSubmit={submit}>
      <Stack gap="lg">
        <Notice color="red" title="Trusted, but the test failed">
          <Exact>{diagnosis?.detail ?? connectionError ?? connectionStatus}</Exact>
          {diagnosis && <Exact>{nextStepOf(source, diagnosis)}</Exact>}
          {wantsSignIn(source) && <SignInButton account={{ slug }}>Sign in</SignInButton>}
        </Notice>
        {stderrTail && (
          <Facts layout="stacked">
            <Fact name="The end of its error output">
              <ExactBlock>{stderrTail}</ExactBlock>
            </Fact>
          </Facts>
        )}
        <SecretFields secrets={secrets.map((secret) => ({ ...secret, isSet: true }))} />
        <ActionBar>
          <Failure error={retest.error ?? replace.error} />
          <Button size="md" h={48} type="submit" loading={retest.isPending || replace.isPending}>
            Test again
          </Button>
        </ActionBar>
      </Stack>
    </Form>
  );
}
