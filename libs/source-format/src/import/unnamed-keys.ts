import { mapJsonStrings, type SourceConfig } from '@sluice/contracts';

const ADDRESS_PATH = /(https?:\/\/[^/\s]+)(\/[^\s?#]*)/g;
const OPAQUE_SEGMENT = /(?<=\/)(?=[^/]*\d)(?=[^/]*[a-z\d]{12})[\w=.~-]{24,}(?=\/|$)/gi;
const OPAQUE_WORD = /^(?=.*\d)(?=.*[a-z\d]{12})\w[\w-]{19,}=*$/i;

/** Some services take a key in the path of their address, or as a bare argument, where no name marks it. */
export function withoutUnnamedKeys(config: SourceConfig): SourceConfig {
  const args = config.type === 'mcp' && config.mcp.transport === 'stdio' ? config.mcp.args : [];
  const keys = new Set(args.filter((word) => OPAQUE_WORD.test(word)));
  return mapJsonStrings(config, (text) =>
    keys.has(text)
      ? '…'
      : text.replace(
          ADDRESS_PATH,
          (_match, origin: string, path: string) => origin + path.replace(OPAQUE_SEGMENT, '…'),
        ),
  ) as SourceConfig;
}
