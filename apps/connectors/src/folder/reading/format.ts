type Format = { kind: 'text'; encoding: string } | { kind: 'image'; mimeType: string } | { kind: 'binary' };

/** The images that models take, and the files that only their first bytes give away. */
const SIGNATURES: [hex: RegExp, Format][] = [
  [/^89504e470d0a1a0a/, { kind: 'image', mimeType: 'image/png' }],
  [/^ffd8ff/, { kind: 'image', mimeType: 'image/jpeg' }],
  [/^474946383[79]61/, { kind: 'image', mimeType: 'image/gif' }],
  [/^52494646.{8}57454250/, { kind: 'image', mimeType: 'image/webp' }],
  // PDF, then UTF-32, whose mark starts like that of UTF-16.
  [/^(255044462d|fffe0000)/, { kind: 'binary' }],
  [/^fffe/, { kind: 'text', encoding: 'utf-16le' }],
  [/^feff/, { kind: 'text', encoding: 'utf-16be' }],
];

/** Tells text from binary as ripgrep does, so that `read` and `grep` agree. */
export function formatOf(head: Buffer): Format {
  const start = head.toString('hex', 0, 12);
  const signed = SIGNATURES.find(([signature]) => signature.test(start));
  return signed?.[1] ?? (head.includes(0) ? { kind: 'binary' } : { kind: 'text', encoding: 'utf-8' });
}
