import { Button, Group, Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Form } from './form.tsx';
import { Failure } from './states.tsx';

interface ConfirmProps {
  title: string;
  /** The confirming button's text. */
  verb: string;
  color?: 'red';
  size?: 'lg';
  opened: boolean;
  action: { isPending: boolean; error: Error | null };
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

export function Confirm({
  title,
  verb,
  color,
  action,
  onConfirm,
  children,
  ...modal
}: ConfirmProps): ReactNode {
  return (
    <Modal {...modal} title={title} styles={{ title: { fontWeight: 650 } }}>
      <Form onSubmit={onConfirm}>
        <Stack>
          {children}
          <Failure error={action.error} />
          <Group grow gap="xs">
            <Button size="md" variant="default" onClick={modal.onClose}>
              Cancel
            </Button>
            <Button size="md" type="submit" color={color} loading={action.isPending}>
              {verb}
            </Button>
          </Group>
        </Stack>
      </Form>
    </Modal>
  );
}
