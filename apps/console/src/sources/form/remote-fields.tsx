import { Checkbox, NativeSelect } from '@mantine/core';
import { type OAuthSettings, type RemoteMcp } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { type BlockProps, Field } from './field.tsx';
import { NamedValues } from './named-values.tsx';
import { OAuthFields } from './oauth-fields.tsx';

const AUTH_TYPES = [
  { value: 'none', label: 'None, or a header' },
  { value: 'bearer', label: 'Bearer token' },
  { value: 'oauth', label: 'OAuth sign-in' },
];

export function RemoteFields({ block, change, secrets }: BlockProps<RemoteMcp>): ReactNode {
  return (
    <>
      <Address
        label="Address"
        placeholder="https://mcp.example.com/mcp"
        url={block.url}
        onChange={(url) => change({ url })}
        block={block}
        change={change}
      />
      <NativeSelect
        label="Authentication"
        data={AUTH_TYPES}
        value={block.authType}
        onChange={({ currentTarget }) => change({ authType: currentTarget.value as RemoteMcp['authType'] })}
      />
      {secrets}
      {block.authType === 'oauth' && (
        <OAuthFields oauth={block.oauth} onChange={(oauth?: OAuthSettings) => change({ oauth })} />
      )}
      <NamedValues
        noun="header"
        label="Headers"
        values={block.headers}
        onChange={(headers) => change({ headers })}
      />
    </>
  );
}

interface AddressProps extends Omit<BlockProps<{ allowPrivateNetworkHttp: boolean }>, 'secrets'> {
  label: string;
  placeholder: string;
  url: string;
  onChange: (url: string) => void;
}

export function Address({ block, change, url, onChange, ...field }: AddressProps): ReactNode {
  const { allowPrivateNetworkHttp: isAllowed } = block;
  return (
    <>
      <Field
        {...field}
        required
        inputMode="url"
        pattern="(https?://|HTTPS?://|\$).+"
        title="A full address that starts with https:// or http://"
        value={url}
        onChange={(text = '') => onChange(text.trim())}
      />
      {/^http:\/\/\d/i.test(url) && (
        <Checkbox
          label="Send credentials over plain HTTP"
          description="Only to a private IPv4 address, on a network that you trust."
          checked={isAllowed}
          onChange={() => change({ allowPrivateNetworkHttp: !isAllowed })}
        />
      )}
    </>
  );
}
