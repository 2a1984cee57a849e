import { Button, Checkbox, Group } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { clearWebhook, setWebhook, showWebhook, testWebhook } from '@sluice/contracts';
import { Webhook as WebhookIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction, useLive } from '../api/hooks.ts';
import { Confirm } from '../ui/confirm.tsx';
import { DialogButton, type DialogProps } from '../ui/dialog-button.tsx';
import { Notice } from '../ui/notice.tsx';
import { Section } from '../ui/page.tsx';
import { RemoveButton } from '../ui/remove-button.tsx';
import { Row, Rows } from '../ui/rows.tsx';
import { SecretField } from '../ui/secret-field.tsx';
import { Empty, Failure, Loaded } from '../ui/states.tsx';

export function Webhook(): ReactNode {
  const webhook = useLive(showWebhook, {});
  const test = useAction(testWebhook);
  const isSet = webhook.data?.set;
  const controls = webhook.data && (
    <Group gap="xs">
      {isSet && (
        <RemoveButton
          size="xs"
          label="Remove"
          title="Remove the webhook?"
          operation={clearWebhook}
          input={{}}
          onDone={test.reset}
        >
          New approvals are no longer announced, and Sluice forgets the address.
        </RemoveButton>
      )}
      <DialogButton
        size="xs"
        label={isSet ? 'Replace' : 'Set a webhook'}
        variant={isSet ? 'default' : 'filled'}
      >
        {(dialog) => <AddressDialog onSaved={test.reset} {...dialog} />}
      </DialogButton>
    </Group>
  );
  return (
    <Section
      title="Webhook"
      lead="Announces each call that waits for approval, in a form that Slack accepts."
      aside={controls}
    >
      <Loaded query={webhook}>
        {({ set }) =>
          set ? (
            <Rows>
              <Row
                title="A webhook is set"
                detail="Its address is a secret, so it is not shown."
                end={
                  <Button
                    size="xs"
                    variant="default"
                    flex="none"
                    loading={test.isPending}
                    onClick={() => test.mutate({})}
                  >
                    Send a test
                  </Button>
                }
              />
            </Rows>
          ) : (
            <Empty icon={WebhookIcon} title="No webhook">
              Without one, a waiting call shows only in the console and in the agent's reply.
            </Empty>
          )
        }
      </Loaded>
      <Failure error={test.error} />
      {test.isSuccess && (
        <Notice color="green" title="Delivered">
          The receiver has accepted the test message.
        </Notice>
      )}
    </Section>
  );
}

function AddressDialog({ onSaved, onClose }: { onSaved: () => void } & DialogProps): ReactNode {
  const save = useAction(setWebhook, onSaved);
  const [typed, setTyped] = useInputState('');
  const [allowsHttp, setAllowsHttp] = useInputState(false);
  const url = typed.trim();
  const isHttp = /^http:/i.test(url);
  return (
    <Confirm
      opened
      title="The webhook"
      verb="Save"
      action={save}
      onConfirm={() =>
        save.mutate({ url, allowPrivateNetworkHttp: isHttp && allowsHttp }, { onSuccess: onClose })
      }
      onClose={onClose}
    >
      <SecretField
        label="Address"
        description="Never shown again."
        placeholder="https://hooks.slack.com/services/…"
        required
        data-autofocus
        value={typed}
        onChange={setTyped}
      />
      {isHttp && (
        <Checkbox
          label="Allow plain HTTP to a private IPv4 address"
          checked={allowsHttp}
          onChange={setAllowsHttp}
        />
      )}
    </Confirm>
  );
}
