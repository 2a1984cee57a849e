export function headOf({ port, key }, line, headers = {}) {
  const all = {
    host: `127.0.0.1:${port}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    ...(key && { authorization: `Bearer ${key}` }),
    ...headers,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${line} HTTP/1.1\r\n${lines.join('')}`;
}

export function jsonOf({ head, body }) {
  if (!head.startsWith('HTTP/1.1 20')) throw new Error(`${head.split('\r', 1)[0]}: ${body.slice(0, 200)}`);
  return JSON.parse(body.startsWith('{') ? body : body.slice(body.lastIndexOf('data: {') + 'data: '.length));
}

export function wrongReply(result) {
  return new Error(`wrong reply: ${JSON.stringify(result).slice(0, 200)}`);
}
