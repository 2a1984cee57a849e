import { isJsonObject, type JsonObject, safeJson, safeLine, safeText } from '@sluice/contracts';

/** A tool's result for a person: its text, and a note in place of what a terminal cannot show. */
export function describeResult({ content, structuredContent }: JsonObject): string[] {
  if (Array.isArray(content) && content.length > 0) return content.map(describeBlock);
  return [structuredContent === undefined ? '(no content)' : safeJson(structuredContent, 2)];
}

function describeBlock(block: unknown): string {
  if (!isJsonObject(block)) return safeJson(block);
  const { text, uri, mimeType } = isJsonObject(block.resource) ? block.resource : block;
  if (typeof text === 'string') return safeText(text);
  const facts = [block.type, mimeType, uri].filter((fact) => typeof fact === 'string');
  return safeLine(`[${facts.join(', ')}: use --json to get it]`);
}
