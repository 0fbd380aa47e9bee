import type { Command } from 'commander';
import { MAX_ADMIN_PAGE, type Page } from '#protocol/admin';
import type { Refusal } from '#protocol/errors';
import { reasonFor } from '../input-stream.js';
import { report, UsageError, type OutputOptions } from '../outcome.js';

const TIMEOUT_MS = 60_000;

/** These say that the command was wrong, not that the house turned it down. */
const USAGE_STATUSES = [400, 401, 403, 404, 429];

type Query = Readonly<Record<string, string | number | undefined>>;

class Refused extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.message);
  }
}

/** Throws `TypeError` at a field that the reply lacks, so what a command reads is what it requires. */
function strict(reply: object): object {
  return new Proxy(reply, {
    get(target, field): unknown {
      // `await` looks for a `then`.
      if (field in target || field === 'then') return Reflect.get(target, field);
      throw new TypeError(`the reply has no ${String(field)}`);
    },
  });
}

/** Ends the error for a request that was neither confirmed nor refused. */
function doubtAfter(method: string, body: object = {}): string {
  if (method === 'GET') return '';
  const advice = 'idempotencyKey' in body ? ', so repeat it with the same --key' : '';
  return `; the change may have been made${advice}`;
}

export class AdminApi {
  /** What to say if the latest reply turns out to have another shape. */
  misfit: UsageError | undefined;
  private readonly base: URL;
  private readonly token: string;

  constructor(url: string, token: string | undefined) {
    const address = `${url.trim().replace(/\/+$/, '')}/admin/`;
    if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
      throw new UsageError(`--url must start with http:// or https://, not ${JSON.stringify(url)}`);
    }
    this.base = new URL(address);
    this.token = token?.trim() ?? '';
    if (!/^[!-~]+$/.test(this.token)) {
      throw new UsageError(
        'set CUTCARD_ADMIN_TOKEN to an admin token; the first is in the file admin-token in the data directory',
      );
    }
  }

  get<Reply>(path: readonly string[], query: Query = {}): Promise<Reply> {
    return this.send('GET', path, undefined, query);
  }

  /** Every item of a paged list, with the other fields of its last page. */
  async all<Listing extends Page<unknown>>(path: readonly string[], query: Query = {}): Promise<Listing> {
    const items: unknown[] = [];
    for (let after: string | undefined; ;) {
      const page = await this.get<Listing>(path, { ...query, limit: MAX_ADMIN_PAGE, after });
      items.push(...page.items);
      if (page.next === null) return { ...page, items };
      after = page.next;
    }
  }

  async send<Reply>(
    method: string,
    path: readonly string[],
    body?: object,
    query: Query = {},
  ): Promise<Reply> {
    const parts = path.map((part) => encodeURIComponent(part.trim()));
    // An address would read these as steps to another route.
    if (parts.some((part) => /^\.{0,2}$/.test(part)))
      throw new UsageError('an id cannot be empty or only dots');
    const url = new URL(parts.join('/'), this.base);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const response = await fetch(url, {
      method,
      headers: { authorization: `Bearer ${this.token}`, ...(body && { 'content-type': 'application/json' }) },
      body: body && JSON.stringify(body),
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error: unknown) => {
      throw new UsageError(
        `no answer from ${url.origin}: ${reasonFor(error as Error)}${doubtAfter(method, body)}`,
      );
    });
    const { ok, status } = response;
    const reply = (await response.json().catch(() => undefined)) as Partial<Refusal> | undefined;
    const isOutage = status >= 500;
    const doubt = ok || isOutage ? doubtAfter(method, body) : '';
    this.misfit = new UsageError(
      `${url.origin} answered with status ${status}, and not as Cutcard does${doubt}`,
    );
    if (ok && reply) return strict(reply) as Reply;
    if (reply?.ok !== false || !reply.code || reply.message === undefined) throw this.misfit;
    if (isOutage || USAGE_STATUSES.includes(status))
      throw new UsageError(`${reply.message} (${reply.code})${doubt}`);
    throw new Refused(reply as Refusal);
  }
}

/** Calls the service that `command`'s flags name, and prints the reply. A refusal has exit status 1. */
export async function run<Reply extends object>(
  command: Command,
  call: (api: AdminApi) => Promise<Reply>,
  describe: (reply: Reply) => readonly string[],
): Promise<void> {
  const options = command.optsWithGlobals<OutputOptions & { url: string }>();
  const api = new AdminApi(options.url, process.env.CUTCARD_ADMIN_TOKEN);
  try {
    const reply = await call(api);
    // Also with --json, since this is what checks the reply's shape.
    const lines = describe(reply);
    report(options, { ok: true, ...reply }, () => lines);
  } catch (error) {
    if (api.misfit && (error instanceof TypeError || error instanceof RangeError)) throw api.misfit;
    if (!(error instanceof Refused)) throw error;
    report(options, error.refusal, ({ code, message }) => [`Refused: ${message} (${code})`]);
  }
}
