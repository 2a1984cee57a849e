import { Button, Paper, Text } from '@mantine/core';
import { type ReactNode, useMemo, useState } from 'react';
import { ExactBlock } from '../../text/exact.tsx';
import { elementsOf } from './elements.tsx';
import classes from './markdown.module.css';

// A file may have 8 MiB, which would freeze the page if it were drawn at once.
const CHARACTERS_AT_ONCE = 100_000;

interface DocumentProps {
  /** Where its links start from. */
  path: string;
  text: string;
  asSource?: boolean;
}

export function Document({ path, text, asSource }: DocumentProps): ReactNode {
  const [length, setLength] = useState(CHARACTERS_AT_ONCE);
  const shown = text.slice(0, length);
  const content = useMemo(
    () => (asSource ? <ExactBlock>{shown}</ExactBlock> : elementsOf(shown, path)),
    [asSource, shown, path],
  );
  return (
    <>
      {/* A browser would otherwise look up the host of each link. */}
      <meta httpEquiv="x-dns-prefetch-control" content="off" />
      <Paper component="article" className={classes.markdown}>
        {text === '' ? (
          <Text size="sm" c="dimmed">
            This file is empty.
          </Text>
        ) : (
          content
        )}
      </Paper>
      {text.length > length && (
        <Button variant="default" onClick={() => setLength(length * 2)}>
          Show more of this long file
        </Button>
      )}
    </>
  );
}
