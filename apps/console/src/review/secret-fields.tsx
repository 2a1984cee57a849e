import type { Secrets, TrustReview } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { Exact } from '../text/exact.tsx';
import { Section } from '../ui/page.tsx';
import { Panel } from '../ui/panel.tsx';
import { SecretField } from '../ui/secret-field.tsx';

/** What was typed into a form's `SecretFields`. */
export function typedSecrets(form: HTMLFormElement, secrets: TrustReview['secrets']): Secrets {
  const values = new FormData(form).getAll('secret') as string[];
  return Object.fromEntries(
    secrets.flatMap(({ name }, place) => (values[place] ? [[name, values[place]]] : [])),
  );
}

export function SecretFields({ secrets }: Pick<TrustReview, 'secrets'>): ReactNode {
  if (secrets.length === 0) return null;
  return (
    <Section
      title="Secrets"
      lead="They go to the vault, and from there only to this source. No agent sees them."
    >
      <Panel>
        {secrets.map(({ name, usedIn, isSet, isBlank }) => (
          <SecretField
            key={name}
            name="secret"
            label={name}
            description={
              <Exact>{`Used in: ${usedIn.join(', ')}${isBlank ? '. Not a secret: it is saved in the config.' : ''}`}</Exact>
            }
            placeholder={isSet ? 'Already set. Type to replace it.' : undefined}
            defaultVisible={isBlank}
            required={!isSet}
          />
        ))}
      </Panel>
    </Section>
  );
}
