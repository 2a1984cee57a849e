import { NativeSelect } from '@mantine/core';
import type { ApiBlock } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { Address } from './address.tsx';
import { type BlockProps, Columns, Field } from './field.tsx';
import { NamedValues } from './named-values.tsx';
import { OAuthFields } from './oauth-fields.tsx';

const AUTH_TYPES: { value: ApiBlock['authType']; label: string }[] = [
  { value: 'none', label: 'None' },
  { value: 'bearer', label: 'Bearer token' },
  { value: 'header', label: 'Token in a header' },
  { value: 'query', label: 'Token in the query' },
  { value: 'basic', label: 'User and password' },
  { value: 'oauth', label: 'OAuth sign-in' },
];

export function ApiFields({ block, saved, change, secrets }: BlockProps<ApiBlock>): ReactNode {
  const { authType, testEndpoint } = block;
  return (
    <>
      <Address
        label="Base URL"
        placeholder="https://api.example.com/v1"
        url={block.baseUrl}
        onChange={(baseUrl) => change({ baseUrl })}
        block={block}
        change={change}
      />
      <Columns>
        <Field
          label="OpenAPI document"
          description="Its URL or file. Each operation becomes a tool."
          placeholder="Optional"
          value={block.openapi}
          onChange={(openapi) => change({ openapi })}
        />
        <Field
          label="Path to test"
          description="One that needs the credential, such as /me."
          placeholder="Optional"
          value={testEndpoint?.path}
          onChange={(path) =>
            change({ testEndpoint: path ? { method: 'GET', ...testEndpoint, path } : undefined })
          }
        />
      </Columns>
      <Columns>
        <NativeSelect
          label="Authentication"
          data={AUTH_TYPES}
          value={authType}
          onChange={({ currentTarget }) => change({ authType: currentTarget.value as ApiBlock['authType'] })}
        />
        {authType === 'header' && (
          <Field
            label="Header"
            placeholder="x-api-key"
            value={block.headerName}
            onChange={(headerName) => change({ headerName })}
          />
        )}
        {authType === 'query' && (
          <Field
            label="Parameter"
            placeholder="api_key"
            value={block.queryParam}
            onChange={(queryParam) => change({ queryParam })}
          />
        )}
      </Columns>
      {secrets}
      {authType === 'oauth' && <OAuthFields oauth={block.oauth} onChange={(oauth) => change({ oauth })} />}
      <NamedValues
        noun="header"
        label="Headers"
        values={block.defaultHeaders}
        saved={saved?.defaultHeaders}
        onChange={(defaultHeaders) => change({ defaultHeaders })}
      />
    </>
  );
}
