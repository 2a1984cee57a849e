import { Anchor } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { figure } from '../text/wording.ts';

const FIRST_ITEMS = 60;

/** The start of a list that may run to thousands, and the control that shows the rest. */
export function useShortened<Item>(items: Item[]): [shown: Item[], showAll: ReactNode] {
  const [isWhole, setIsWhole] = useState(false);
  if (isWhole || items.length <= FIRST_ITEMS) return [items, null];
  return [
    items.slice(0, FIRST_ITEMS),
    <Anchor
      key="all"
      component="button"
      type="button"
      size="sm"
      w="fit-content"
      onClick={() => setIsWhole(true)}
    >
      Show all {figure(items.length)}
    </Anchor>,
  ];
}
