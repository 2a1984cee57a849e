import { Button } from '@mantine/core';
import { Component, type ReactNode } from 'react';
import { Page } from '../ui/page.tsx';

/** A page's script is gone if Sluice was upgraded or stopped since the console opened. */
export class PageBoundary extends Component<{ children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;
    return (
      <Page title="This page did not load" lead="Sluice may have stopped, or been upgraded.">
        <Button w="fit-content" onClick={() => location.reload()}>
          Load it again
        </Button>
      </Page>
    );
  }
}
