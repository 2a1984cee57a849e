const KEEP_MS = 60_000;

/** Saves text as a file on the person's computer. */
export function download(name: string, parts: BlobPart[]): void {
  // A type that no browser shows, since the address has the console's origin.
  const href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
