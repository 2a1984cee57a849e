import { Button, Modal, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { When } from '../../text/when.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import type { DialogProps } from '../../ui/dialog-button.tsx';

interface LinkDialogProps extends DialogProps {
  title: string;
  made: { link: string; expiresAt: string };
}

/** Shows a link that cannot be shown again, so a stray click does not close it. */
export function LinkDialog({ made, ...modal }: LinkDialogProps): ReactNode {
  return (
    <Modal opened size="lg" closeOnClickOutside={false} styles={{ title: { fontWeight: 650 } }} {...modal}>
      <Stack>
        <Copyable what="the link">{made.link}</Copyable>
        <Text size="sm">
          Copy it now: it is shown only here. Send it privately, since it works for whoever opens it first. It
          expires <When time={made.expiresAt} />.
        </Text>
        <Button size="md" onClick={modal.onClose}>
          Done
        </Button>
      </Stack>
    </Modal>
  );
}
