import { extname } from 'node:path';
import { negotiate } from '@fastify/accept-negotiator';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { PUBLIC, type Routes } from '../http/route.ts';
import { type ConsoleFiles, readConsoleFiles } from './console-files.ts';

const PAGES = ['/', '/setup', '/invite', '/reset', '/sign-in', '/sso', '/consent/:id', '/w/*'];

const ASSET_TYPES: Record<string, string> = {
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const SECURITY_HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    // An image of the API needs the session's header, so a page fetches it and shows it as data.
    "img-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** The console's static files. They hold no data, so they need no credential. */
@Injectable()
export class ConsoleRoutes implements Routes {
  private files: ConsoleFiles | undefined;

  addTo(app: FastifyInstance): void {
    for (const path of PAGES) app.get(path, PUBLIC, (_request, reply) => this.sendPage(reply));
    app.get<{ Params: { name: string } }>('/assets/:name', PUBLIC, ({ params, headers }, reply) =>
      this.sendAsset(params.name, headers['accept-encoding'], reply),
    );
  }

  private async sendPage(reply: FastifyReply): Promise<void> {
    const { page } = await this.load();
    await reply
      .headers({ ...SECURITY_HEADERS, 'cache-control': 'no-store' })
      .type('text/html; charset=utf-8')
      .send(page);
  }

  private async sendAsset(name: string, accepted: string | undefined, reply: FastifyReply): Promise<void> {
    const { assets } = await this.load();
    const type = ASSET_TYPES[extname(name)];
    const coding = negotiate(accepted ?? '', ['br', 'gzip']);
    const content = assets.get(coding ? `${name}.${coding}` : name);
    if (!type || !content) return reply.callNotFound();
    if (coding) reply.header('content-encoding', coding);
    await reply
      .headers({
        ...SECURITY_HEADERS,
        // An asset's name holds a hash of its content.
        'cache-control': 'public, max-age=31536000, immutable',
        vary: 'accept-encoding',
      })
      .type(type)
      .send(content);
  }

  private async load(): Promise<ConsoleFiles> {
    return (this.files ??= await readConsoleFiles());
  }
}
