import { Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import { type BlockProps, Field } from './field.tsx';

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
