import { NativeSelect } from '@mantine/core';
import { type OAuthSettings, type RemoteMcp } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { Address } from './address.tsx';
import type { BlockProps } from './field.tsx';
import { NamedValues } from './named-values.tsx';
import { OAuthFields } from './oauth-fields.tsx';

const AUTH_TYPES = [
  { value: 'none', label: 'None, or a header' },
  { value: 'bearer', label: 'Bearer token' },
  { value: 'oauth', label: 'OAuth sign-in' },
];

export function RemoteFields({ block, saved, change, secrets }: BlockProps<RemoteMcp>): ReactNode {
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
        saved={saved?.headers}
        onChange={(headers) => change({ headers })}
      />
    </>
  );
}
