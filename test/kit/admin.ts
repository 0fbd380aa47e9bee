import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCli, type CliResult } from './cli.js';
import type { TestService } from './service.js';

export interface HttpReply {
  readonly status: number;
  readonly headers: Headers;
  readonly body: any;
}

/** A service's admin API, by default with the owner token in its data directory. */
export class TestAdmin {
  constructor(
    readonly service: TestService,
    readonly token = readFileSync(join(service.dataDir, 'admin-token'), 'utf8').trim(),
  ) {}

  async send(method: string, path: string, body?: unknown): Promise<HttpReply> {
    const response = await fetch(this.service.url + path, {
      method,
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      body: await (isJson ? response.json() : response.text()),
    };
  }

  /** These three take a path under /admin, give the reply's body, and throw on a refusal. */
  get(path: string): Promise<any> {
    return this.expectDone('GET', path);
  }

  post(path: string, body?: unknown): Promise<any> {
    return this.expectDone('POST', path, body);
  }

  patch(path: string, body: unknown): Promise<any> {
    return this.expectDone('PATCH', path, body);
  }

  /** Runs `cutcard admin`. */
  cli(...args: string[]): Promise<CliResult> {
    return runCli(['admin', '--url', this.service.url, ...args], {
      env: { CUTCARD_ADMIN_TOKEN: this.token },
    });
  }

  private async expectDone(method: string, path: string, body?: unknown): Promise<any> {
    const reply = await this.send(method, `/admin/${path}`, body);
    if (reply.status !== 200)
      throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
}
