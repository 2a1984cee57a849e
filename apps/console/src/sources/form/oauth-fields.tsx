import { type OAuthSettings, secretNamesIn, SIGN_IN_CALLBACK_PATH } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { SecretField } from '../../ui/secret-field.tsx';
import { Columns, Field, More, WordsField } from './field.tsx';

interface OAuthFieldsProps {
  oauth: OAuthSettings | undefined;
  onChange: (oauth: OAuthSettings) => void;
}

export function OAuthFields({ oauth = {}, onChange }: OAuthFieldsProps): ReactNode {
  const [stored] = useState(
    secretNamesIn(oauth.clientSecret ?? '').length > 0 ? oauth.clientSecret : undefined,
  );
  const bound = (name: 'clientId' | 'authorizationUrl' | 'tokenUrl'): Parameters<typeof Field>[0] => ({
    value: oauth[name],
    onChange: (text) => onChange({ ...oauth, [name]: text?.trim() }),
  });
  return (
    <More label="OAuth client and endpoints">
      <Columns>
        <Field
          label="Client ID"
          description={`If you registered Sluice there yourself, with the redirect ${location.origin}${SIGN_IN_CALLBACK_PATH}`}
          {...bound('clientId')}
        />
        <SecretField
          label="Client secret"
          placeholder={stored && 'Type to replace the secret'}
          value={oauth.clientSecret === stored ? '' : (oauth.clientSecret ?? '')}
          onChange={({ currentTarget }) =>
            onChange({ ...oauth, clientSecret: currentTarget.value || stored })
          }
        />
      </Columns>
      <Columns>
        <Field label="Authorization address" placeholder="Discovered" {...bound('authorizationUrl')} />
        <Field label="Token address" placeholder="Discovered" {...bound('tokenUrl')} />
      </Columns>
      <WordsField
        label="Scopes"
        description="With commas between them."
        words={oauth.scopes}
        onChange={(scopes) => onChange({ ...oauth, scopes })}
      />
    </More>
  );
}
