import { hasNames, holds, toolCall } from './row.js';

function echoOf(text, tool = 'echo__echo') {
  return { ...toolCall(tool, { text }), direct: (via) => via.tool('echo', { text }), isRight: holds(text) };
}

/** One MCP request. `paramsWith(prefix)` names things as Sluice does, or without a prefix as the source does. */
function relayed(method, prefix, paramsWith = () => ({})) {
  return {
    direct: (via) => via.request(method, paramsWith('')),
    mcp: (via) => via.request(method, paramsWith(prefix)),
  };
}

/** An agent's call is held, the owner allows it, and the agent gets the result. */
function approvalOf(text) {
  const hold = async (rest) =>
    (await rest.json('POST', 'tools/echo__ship/call', { arguments: { text } })).approvalId;
  const wait = (rest, id) => rest.json('POST', `approvals/${id}/wait`);
  const approved = (owner, id) => owner.json('POST', `approvals/${id}/approve`).then(() => id);
  return {
    async mcp(via) {
      const held = await via.request('tools/call', { name: 'echo__ship', arguments: { text } });
      return via.tool('wait_for_approval', {
        id: await approved(via.owner, held._meta['sluice/error'].approvalId),
      });
    },
    rest: async (via) => wait(via, await approved(via.owner, await hold(via))),
    async cli(via) {
      const id = await hold(via.rest);
      await via.run(['approval', 'approve', id]);
      return wait(via.rest, id);
    },
    isRight: holds(text),
  };
}

/** What agents ask of MCP and API sources. */
export function callFeatures({ size, texts, catalog }) {
  const sought = (turn) => catalog.tools[1 + ((turn * 7) % size.tools)];
  const queryOf = (turn) =>
    `${sought(turn).name.replaceAll('_', ' ')} ${sought(turn).description.split('.')[0]}`;
  const times = size.textChars / 'kind1/abcd'.length;
  const apiReply = {
    grows: true,
    direct: async ({ api }) => (await api.send('GET', `/echo/kind1/abcd?times=${times}`)).body,
    isRight: holds('kind1/abcd'.repeat(times)),
  };
  return {
    'a small call': { ...echoOf(texts.small), grows: true },
    'a large call': { ...echoOf(texts.large), grows: true },
    'a large call, HTTP source': {
      ...echoOf(texts.large, 'remote__echo'),
      grows: true,
      direct: ({ remote }) => remote.tool('echo', { text: texts.large }),
    },
    call_tool: {
      ...echoOf('hello'),
      mcp: (via) => via.tool('call_tool', { name: 'echo__echo', arguments: { text: 'hello' } }),
    },
    'list tools': {
      ...relayed('tools/list'),
      grows: true,
      rest: (via) => via.all('tools', { limit: 1000 }),
      cli: (via) => via.asAgent(['tools']),
      isRight: hasNames('tool', size.tools),
    },
    search_tools: {
      mcp: (via, turn) => via.tool('search_tools', { query: queryOf(turn) }),
      rest: (via, turn) => via.get('tool-search', { query: queryOf(turn) }),
      cli: (via, turn) => via.asAgent(['search', queryOf(turn)]),
      isRight: (text, turn) => text.includes(sought(turn).name),
    },
    'list resources': {
      ...relayed('resources/list'),
      grows: true,
      isRight: hasNames('page', size.resources),
    },
    'read a resource': {
      ...relayed('resources/read', 'sluice://echo/', (prefix) => ({
        uri: prefix + catalog.resources[0].uri,
      })),
      grows: true,
      isRight: holds(catalog.resources[0].text),
    },
    'list prompts': { ...relayed('prompts/list'), grows: true, isRight: hasNames('prompt', size.prompts) },
    'get a prompt': {
      ...relayed('prompts/get', 'echo__', (prefix) => ({
        name: `${prefix}prompt0x`,
        arguments: { topic: 'tides' },
      })),
      grows: true,
      isRight: holds(`${catalog.prompts[0].text} tides`),
    },
    'complete an argument': {
      ...relayed('completion/complete', 'echo__', (prefix) => ({
        ref: { type: 'ref/prompt', name: `${prefix}prompt0x` },
        argument: { name: 'topic', value: 'ti' },
      })),
      grows: true,
      isRight: hasNames('ti_prompt', size.prompts),
    },
    'an API request': {
      ...toolCall('api__request', { path: '/kind1/abcd', params: { times } }),
      ...apiReply,
    },
    'a typed OpenAPI tool': { ...toolCall('api__kind1', { id: 'abcd', times }), ...apiReply },
    'hold, approve and run': { ...approvalOf(texts.usual), grows: true },
  };
}
