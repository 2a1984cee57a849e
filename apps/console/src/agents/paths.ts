/** Under a segment of its own, since an agent may be named "keys". */
export function agentPath(name: string): string {
  return `/agents/named/${encodeURI(name)}`;
}
