import { TextInput } from '@mantine/core';
import { FilePath, FolderPath, isMarkdownName, normalPathOf } from '@sluice/contracts';
import { type ReactNode, useEffect, useRef } from 'react';
import { faultIn } from '../ui/fault-in.ts';

/** A path as it was typed, in normal form. A file's gets its `.md`. */
export function meantPath(typed: string, isFile: boolean): string {
  const path = normalPathOf(typed.trim());
  return isFile && !isMarkdownName(path) && !/(^|\/)$/.test(typed.trim()) ? `${path}.md` : path;
}

interface PathFieldProps {
  label: string;
  isFile: boolean;
  value: string;
  readOnly?: boolean;
  onChange: (typed: string) => void;
}

/** Its form is not sent while the path is one that no library can hold. */
export function PathField({ label, isFile, value, readOnly, onChange }: PathFieldProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const fault = faultIn(isFile ? FilePath : FolderPath, meantPath(value, isFile));
  useEffect(() => field.current?.setCustomValidity(fault ?? ''), [fault]);
  return (
    <TextInput
      ref={field}
      label={label}
      description={`Such as ${isFile ? '/team/notes.md' : '/team/archive'}. Folders are made as needed.`}
      autoFocus
      data-autofocus
      autoCapitalize="off"
      spellCheck={false}
      readOnly={readOnly}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
