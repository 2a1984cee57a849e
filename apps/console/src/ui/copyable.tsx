import { Button, Text } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { Check, Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import classes from './copyable.module.css';

/** Text that is meant for somewhere else. `what` completes the button's name: "Copy the key". */
export function Copyable({ what, children: text }: { what: string; children: string }): ReactNode {
  const { copy, copied, error } = useClipboard();
  return (
    <div>
      <div className={classes.copyable}>
        <code>{text}</code>
        <Button
          size="xs"
          variant="default"
          aria-label={`${copied ? 'Copied' : 'Copy'} ${what}`}
          leftSection={copied ? <Check size={14} /> : <Copy size={14} />}
          onClick={() => copy(text)}
          data-autofocus
        >
          {copied ? 'Copied' : 'Copy'}
        </Button>
      </div>
      {error && (
        <Text role="alert" size="sm" c="var(--mantine-color-error)" mt={4}>
          The browser does not let this page copy. Select the text and copy it yourself.
        </Text>
      )}
    </div>
  );
}
