import { isMarkdownName, namesIn, normalPathOf } from '@sluice/contracts';
import type { MouseEvent, ReactNode } from 'react';
import { Link } from 'wouter';
import { decoded, useLibrary } from '../places.ts';

// Stands for the library's root while a relative link is resolved.
const ROOT = 'https://library.invalid';

interface MarkdownLinkProps {
  /** The path of the file that holds the link. */
  from: string;
  to: string;
  children: ReactNode;
}

/** A link to the web, to an address for mail, to a heading or within the library. Any other is only its text. */
export function MarkdownLink({ from, to, children }: MarkdownLinkProps): ReactNode {
  const { hrefOf } = useLibrary();
  if (to.startsWith('#')) {
    return (
      <a href={to} onClick={(event) => goToHeading(event, decoded(to.slice(1)))}>
        {children}
      </a>
    );
  }
  const base = `${ROOT}/${namesIn(from).map(encodeURIComponent).join('/')}`;
  if (!URL.canParse(to, base)) return children;
  const { origin, protocol, pathname, href } = new URL(to, base);
  if (origin === ROOT) {
    const path = normalPathOf(decoded(pathname));
    const isHeld = isMarkdownName(path) || !/\.\w+$/.test(path);
    // Decoding may bring out a "..", which would lead to another of the console's pages.
    return isHeld && !path.includes('/.') ? <Link href={hrefOf('files', path)}>{children}</Link> : children;
  }
  if (!['http:', 'https:', 'mailto:'].includes(protocol)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** Headings have no ids, since a file must not name anything in the page. */
function goToHeading(event: MouseEvent<HTMLElement>, anchor: string): void {
  event.preventDefault();
  const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const headings = event.currentTarget.closest('article')!.querySelectorAll<HTMLElement>('[data-level]');
  const heading = Array.from(headings).find(({ innerText }) => lettersOf(innerText) === lettersOf(anchor));
  heading?.setAttribute('tabindex', '-1');
  heading?.focus({ preventScroll: true });
  heading?.scrollIntoView();
}
