import { ServerResponse, type IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { Express } from 'express';
import { refuse, type Refusal } from '#protocol/errors';
import { statusOf } from '../http/refusal.filter.js';
import { Settings } from '../settings.js';
import { isLoopback } from './address.js';
import type { Bucket } from './bucket.js';
import { LimitSettings } from './limit-settings.js';
import { Origins } from './origins.js';
import { Visitors } from './visitors.js';

const PREFLIGHT = {
  'Access-Control-Allow-Methods': 'GET, POST, PUT, PATCH, DELETE',
  'Access-Control-Allow-Headers': 'Authorization, Content-Type, Idempotency-Key',
  'Access-Control-Max-Age': '3600',
};

/** A saved verifier page has no origin that could be listed. */
const OPEN_TO_ALL = /^\/api\/keys(?:\?|$)/;

type Next = (error?: Error) => void;

/** Checks the origin and the rate of every HTTP request, Socket.IO's included, before its body is read. */
@Injectable()
export class Door {
  private readonly origins: Origins;

  constructor(
    private readonly visitors: Visitors,
    limits: LimitSettings,
    settings: Settings,
    { httpAdapter }: HttpAdapterHost,
  ) {
    this.origins = new Origins(limits.origins, isLoopback(settings.host));
    // Nest's own middleware hook would come after the body parser.
    const app = httpAdapter.getInstance<Express>();
    app.set('trust proxy', limits.isProxy);
    app.use(this.admit);
    app.post('/api/guests', (request, response, next) => {
      const refusal = take(visitors.behind(request)?.guests, response, 'new guests');
      if (refusal) send(response, refusal);
      else next();
    });
  }

  readonly admit = (request: IncomingMessage, response: ServerResponse, next: Next): void => {
    const refusal = this.check(request, response);
    // Engine.IO's stand-in for the response to an upgrade can only take headers.
    if (!(response instanceof ServerResponse)) next(refusal && new Error(refusal.message));
    else if (refusal) send(response, refusal);
    else if (request.method === 'OPTIONS' && request.headers.origin) response.writeHead(204, PREFLIGHT).end();
    else next();
  };

  private check(request: IncomingMessage, response: ServerResponse): Refusal | undefined {
    const { origin, host } = request.headers;
    const { url = '' } = request;
    if (url === '/health/ready' || url === '/health/live') return undefined;
    if (origin !== undefined && this.origins.isListed(origin)) {
      response.setHeader('Access-Control-Allow-Origin', origin);
      response.setHeader('Access-Control-Expose-Headers', 'Retry-After');
    }
    response.setHeader('Vary', 'Origin');
    return (
      take(this.visitors.behind(request)?.requests, response, 'requests') ??
      this.origins.checkHost(host) ??
      (origin === undefined || OPEN_TO_ALL.test(url) ? undefined : this.origins.checkOrigin(origin, host))
    );
  }
}

function take(bucket: Bucket | undefined, response: ServerResponse, what: string): Refusal | undefined {
  if (!bucket || bucket.take(performance.now())) return undefined;
  const seconds = bucket.secondsToNext;
  response.setHeader('Retry-After', String(seconds));
  return refuse('limit.rate', `Too many ${what} from this address. Try again in ${seconds} s.`);
}

function send(response: ServerResponse, refusal: Refusal): void {
  response
    .writeHead(statusOf(refusal.code), { 'Content-Type': 'application/json' })
    .end(JSON.stringify(refusal));
}
