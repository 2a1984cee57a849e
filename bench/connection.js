import { once } from 'node:events';
import { connect } from 'node:net';

const SILENCE_LIMIT_MS = 30_000;
const CHUNK_SIZE = /^(?:\r\n)?(?:0\r\n\r\n|([1-9a-f][\da-f]*)\r\n)/i;

/**
 * One keep-alive HTTP/1.1 connection for ASCII bodies, one request at a time. The load shares its cores with
 * the servers, and a full HTTP client would take as much of them as the fastest server does.
 */
export class Connection {
  #socket;
  #pending;
  #unread = '';
  #reply;
  #remaining = 0;
  #chunked = false;

  constructor(port) {
    this.#socket = connect({ host: '127.0.0.1', port, noDelay: true, timeout: SILENCE_LIMIT_MS })
      .on('data', (bytes) => {
        this.#unread += bytes.latin1Slice();
        while (this.#unread && this.#advance());
      })
      .on('timeout', () => this.#socket.destroy(new Error(`no answer within ${SILENCE_LIMIT_MS} ms`)))
      .on('error', (error) => this.#pending?.reject(error))
      .on('close', () => this.#pending?.reject(new Error('the server closed the connection')));
  }

  /** `head` is the request line and the headers, each ending in CRLF. Resolves with `{ head, body }`. */
  send(head, body) {
    return new Promise((resolve, reject) => {
      if (this.#socket.destroyed) throw new Error('the connection is closed');
      this.#pending = { resolve, reject };
      this.#socket.write(`${head}content-length: ${body.length}\r\n\r\n${body}`, 'latin1');
    });
  }

  /** Asks for an event stream and leaves it open. Resolves with the reply's head. */
  async open(head) {
    this.#socket.removeAllListeners('data').setTimeout(0).write(`${head}\r\n`, 'latin1');
    const [bytes] = await once(this.#socket, 'data');
    return bytes.latin1Slice();
  }

  close() {
    this.#socket.destroy();
  }

  /** Reads the next part of the reply, and says whether it had arrived. */
  #advance() {
    if (!this.#reply) return this.#readHead();
    if (this.#remaining === 0) return this.#readChunkSize();
    const piece = this.#take(this.#remaining);
    this.#reply.body += piece;
    this.#remaining -= piece.length;
    if (this.#remaining === 0 && !this.#chunked) this.#finish();
    return true;
  }

  #readHead() {
    const end = this.#unread.indexOf('\r\n\r\n');
    if (end < 0) return false;
    const head = this.#take(end + 4);
    const length = /^content-length: (\d+)/im.exec(head);
    this.#reply = { head, body: '' };
    this.#remaining = Number(length?.[1] ?? 0);
    this.#chunked = !length && /^transfer-encoding: chunked/im.test(head);
    if (this.#remaining === 0 && !this.#chunked) this.#finish();
    return true;
  }

  #readChunkSize() {
    const size = CHUNK_SIZE.exec(this.#unread);
    if (!size) return false;
    this.#take(size[0].length);
    if (size[1]) this.#remaining = Number.parseInt(size[1], 16);
    else this.#finish();
    return true;
  }

  #take(length) {
    const text = this.#unread.slice(0, length);
    this.#unread = this.#unread.slice(length);
    return text;
  }

  #finish() {
    this.#pending.resolve(this.#reply);
    this.#reply = undefined;
  }
}

export async function withConnection({ port }, use) {
  const connection = new Connection(port);
  try {
    return await use(connection);
  } finally {
    connection.close();
  }
}
