import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { RequestHandler } from 'express';
import helmet from 'helmet';

const BUILT_PAGE = fileURLToPath(new URL('../../../../page', import.meta.url));

/** The build writes each file in these forms, best first. */
const SUFFIXES = { br: '.br', gzip: '.gz', identity: '' } as const;
type Encoding = keyof typeof SUFFIXES;
const ENCODINGS = Object.keys(SUFFIXES) as Encoding[];

interface PageFile {
  readonly type: string;
  readonly headers: Record<string, string>;
  readonly bodies: Record<Encoding, Buffer>;
  readonly protect: ReturnType<typeof helmet>;
}

function protection(sources: Record<string, string[]>): PageFile['protect'] {
  const none = ["'none'"];
  const directives = { defaultSrc: none, baseUri: none, formAction: none, frameAncestors: none, ...sources };
  return helmet({
    contentSecurityPolicy: { useDefaults: false, directives },
    xFrameOptions: { action: 'deny' },
    // Whether a domain is HTTPS only is for whatever ends TLS in front of the service to say.
    strictTransportSecurity: false,
  });
}

function readPageFile(name: string): PageFile {
  const read = (encoding: Encoding): Buffer => readFileSync(join(BUILT_PAGE, name + SUFFIXES[encoding]));
  const bodies = { br: read('br'), gzip: read('gzip'), identity: read('identity') };
  const self = ["'self'"];
  return {
    type: extname(name),
    bodies,
    protect: protection({ scriptSrc: self, styleSrc: self, imgSrc: self, connectSrc: self, workerSrc: self }),
    headers: {
      // An asset's name holds its hash.
      'Cache-Control': name.startsWith('assets') ? 'public, max-age=31536000, immutable' : 'no-cache',
      ETag: `W/"${createHash('sha256').update(bodies.identity).digest('base64url')}"`,
      // It carries its own policy, which only holds once it is saved.
      ...(name === 'verifier.html' && {
        'Content-Disposition': 'attachment; filename="cutcard-verifier.html"',
      }),
    },
  };
}

/** Serves the built page from memory, so that no request names a path on the disk. */
export function pageFiles(): RequestHandler {
  const files = new Map(
    readdirSync(BUILT_PAGE, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith(SUFFIXES.br))
      .map((name) => name.slice(0, -SUFFIXES.br.length))
      .map((name) => [name === 'index.html' ? '/' : `/${name}`, readPageFile(name)]),
  );
  return (request, response, next) => {
    const file = files.get(request.path);
    if (!file || (request.method !== 'GET' && request.method !== 'HEAD')) {
      next();
      return;
    }
    file.protect(request, response, () => {
      const encoding = ENCODINGS.find((offered) => request.acceptsEncodings(offered)) ?? 'identity';
      if (encoding !== 'identity') response.set('Content-Encoding', encoding);
      response.type(file.type).set(file.headers).vary('Accept-Encoding').send(file.bodies[encoding]);
    });
  };
}
