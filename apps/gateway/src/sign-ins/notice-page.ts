import { hash } from 'node:crypto';
import type { FastifyReply } from 'fastify';

const STYLE =
  ':root{color-scheme:light dark}body{font:16px/1.5 system-ui;max-width:30rem;margin:15vh auto;padding:0 1rem}p{white-space:pre-line;overflow-wrap:anywhere}';

const HEADERS = {
  'content-security-policy': `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'; frame-ancestors 'none'`,
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** A page of its own, since whoever sees it may have no console session. */
export function sendNotice(reply: FastifyReply, title: string, text: string, back?: string): FastifyReply {
  const link = back ? `<p><a href="${encodeURI(back)}">Open it in the console</a></p>` : '';
  return reply.headers(HEADERS).type('text/html; charset=utf-8').send(`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>${escaped(title)} · Sluice</title>
<style>${STYLE}</style>
<main><h1>${escaped(title)}</h1><p>${escaped(text)}</p>${link}</main>
</html>`);
}

function escaped(text: string): string {
  return text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}
