/** Every item of a list. `pageAt(cursor)` gives one page of it. */
export async function allItems(pageAt) {
  const items = [];
  let cursor;
  do {
    const page = await pageAt(cursor);
    items.push(...page.items);
    cursor = page.nextCursor;
  } while (cursor);
  return items;
}

/** What sets an install up and looks into it, over REST. */
export function asOwner(url, ownerToken) {
  async function api(path, body, method = 'POST') {
    const response = await fetch(`${url}/api/v1/workspaces/default/${path}`, {
      headers: { authorization: `Bearer ${ownerToken}`, 'content-type': 'application/json' },
      ...(body && { method, body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }
  return {
    ownerToken,
    api,
    newKey: async (agent, role = 'explorer') => (await api('keys', { agent, role })).key,
    addSource: async (slug, config) => {
      const added = await api('sources', { slug, config });
      if (added.connectionStatus !== 'connected') throw new Error(`${slug} failed: ${added.connectionError}`);
    },
    async countAudited() {
      const records = await allItems((cursor) => api(`audit?limit=1000${cursor ? `&cursor=${cursor}` : ''}`));
      return records.filter(({ kind, outcome }) => kind === 'call' && outcome === 'ok').length;
    },
  };
}
