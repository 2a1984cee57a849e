import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { Loading } from '../ui/states.tsx';

/**
 * A section whose script loads on first use, or at once if the console opens at it. React's own `lazy` would hold
 * the page back for 300 ms once it has shown that it is loading.
 */
export function lazily(section: string, load: () => Promise<{ default: ComponentType }>): ComponentType {
  let Section: ComponentType | undefined;
  const fetchScript = async (): Promise<void> => {
    Section = (await load()).default;
  };
  // A failure shows when the page asks again.
  if (location.pathname.split('/')[3] === section) fetchScript().catch(() => {});
  return function LazySection(): ReactNode {
    const [outcome, setOutcome] = useState<{ error?: Error }>();
    const Ready = Section;
    useEffect(() => {
      if (Ready) return;
      fetchScript().then(
        () => setOutcome({}),
        (error: Error) => setOutcome({ error }),
      );
    }, [Ready]);
    if (outcome?.error) throw outcome.error;
    return Ready ? <Ready /> : <Loading />;
  };
}
