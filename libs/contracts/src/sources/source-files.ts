import * as z from 'zod';

/** Something to say about a file of a source's folder. */
export const FileNote = z.object({ file: z.string(), line: z.int().nullable(), cause: z.string() });
export type FileNote = z.output<typeof FileNote>;

export function describeNote({ file, line, cause }: FileNote): string {
  return `${file}${line === null ? '' : `, line ${line}`}: ${cause}`;
}

/** By extension, in the order in which a folder's `icon.*` is looked for. */
export const ICON_TYPES = {
  svg: 'image/svg+xml',
  png: 'image/png',
  jpg: 'image/jpeg',
  jpeg: 'image/jpeg',
  ico: 'image/x-icon',
  webp: 'image/webp',
  gif: 'image/gif',
} as const;

export const Icon = z.object({
  extension: z.enum(Object.keys(ICON_TYPES) as (keyof typeof ICON_TYPES)[]),
  data: z.base64(),
});
export type Icon = z.output<typeof Icon>;

const IMAGE_FILE = new RegExp(`\\.(${Object.keys(ICON_TYPES).join('|')})$`, 'i');

/** What a config's `icon` is. Whatever is neither an address nor an image file is text, such as an emoji. */
export function iconFormOf(icon: string | undefined): 'url' | 'file' | 'text' | undefined {
  if (!icon) return undefined;
  if (/^https?:\/\//i.test(icon)) return 'url';
  return IMAGE_FILE.test(icon) ? 'file' : 'text';
}

export const FolderState = z.object({
  path: z.string(),
  isRemoved: z.boolean().describe('Someone removed the folder, which disabled the source.'),
  faults: z.array(FileNote).describe('The files that cannot be used. Their last good version stands.'),
  warnings: z.array(FileNote),
});
export type FolderState = z.output<typeof FolderState>;
