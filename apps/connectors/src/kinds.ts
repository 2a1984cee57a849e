import type { SourceConfig } from '@sluice/contracts';
import { barredConnectorFor } from './barred.ts';
import type { Connector, Facilities } from './connector.ts';
import type { SecretKeeper } from './pool/secret-keeper.ts';

/** The one place that tells the kinds of source apart. A kind's code loads with its first source. */
export async function connectorFor(
  config: SourceConfig,
  facilities: Facilities,
  keeper: SecretKeeper,
): Promise<Connector> {
  const barred = barredConnectorFor(config, facilities);
  if (barred) return barred;
  if (config.type === 'library') throw new Error('The library service serves libraries');
  if (config.type === 'local') {
    const { FolderConnector } = await import('./folder/folder-connector.ts');
    return new FolderConnector(config, facilities);
  }
  if (config.type === 'api') {
    const { ApiConnector } = await import('./api/api-connector.ts');
    return new ApiConnector(config, facilities, keeper);
  }
  const { McpConnector } = await import('./mcp/mcp-connector.ts');
  return new McpConnector(config, facilities);
}
