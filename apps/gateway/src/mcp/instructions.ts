import { API_ROOT, LIBRARY_GUIDANCE } from '@sluice/contracts';

/** The server instructions at `/mcp`, and the heart of `/llms.txt`. */
export const INSTRUCTIONS = `Sluice is a gateway to your team's sources. It holds their credentials, so you need none.

- A source's tools and prompts are named <source>__<name>.
- list_sources shows the sources that you may use, and whether each is working. read_guide gives your team's notes on one.
- To connect another server, call add_source and give your user its link. Never ask for a secret: they type it there.
- A large source's tools are not in your list. search_tools finds them; ask it for schemas before you call one.
- call_tool calls any tool by name, with the same checks and result as a direct call.
- If a source is needs_auth, give your user the link from sign_in.
- Reads run at once. Another call may be held for a person's approval (approval_required): it has not run. Give your user its link, then call wait_for_approval with its id, which runs it once it is allowed. Only a person can decide.
- ${LIBRARY_GUIDANCE} Start with list_libraries, then list_tree.
- After the error outcome_unknown, the call may have taken effect. Check before you repeat it.
- Every call is recorded under your name.`;

export function llmsText(url: string): string {
  return `# Sluice

${INSTRUCTIONS}

## Connect

Send "Authorization: Bearer KEY" with every request. A person makes the key with \`sluice key create AGENT\`.

- [MCP](${url}/mcp): streamable HTTP, every source. ${url}/mcp/<source> serves one, under its own names.
- [REST](${url}/openapi.json): the same tools and checks. Start with GET ${API_ROOT}/me.
`;
}
