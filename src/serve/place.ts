import { resolve } from 'node:path';
import { Variables } from '#gateway/variables';
import { UsageError } from '../outcome.js';

export const DEFAULT_PLACE = { port: '3000', host: '127.0.0.1', dataDir: './data' } as const;
const HIGHEST_PORT = 65_535;

/** For every command that reaches the stores. */
export const DATA_DIR_OPTION = [
  '--data-dir <directory>',
  `where data is kept (CUTCARD_DATA_DIR, default ${DEFAULT_PLACE.dataDir})`,
] as const;
export const STORES_HELP =
  '\nREDIS_URL replaces the private Redis, and DATABASE_URL (PostgreSQL) the SQLite file.';

export type PlaceFlags = Partial<Record<keyof typeof DEFAULT_PLACE, string>>;

/** Where the service listens and keeps its data. */
export interface Place {
  readonly host: string;
  readonly port: number;
  readonly dataDir: string;
}

/** A flag wins over its variable, and a variable over the default. */
export function readPlace(flags: PlaceFlags, env: NodeJS.ProcessEnv): Place {
  const variables = new Variables(env);
  const port = (flags.port ?? variables.text('PORT') ?? DEFAULT_PLACE.port).trim();
  if (!/^\d+$/.test(port) || Number(port) > HIGHEST_PORT) {
    const source = flags.port === undefined ? 'PORT' : '--port';
    throw new UsageError(
      `${source} must be a whole number from 0 to ${HIGHEST_PORT}, not ${JSON.stringify(port)}`,
    );
  }
  const host = (flags.host ?? variables.text('CUTCARD_HOST') ?? DEFAULT_PLACE.host)
    .trim()
    .replace(/^\[(.+)]$/, '$1');
  // Node would take an empty host to mean every interface.
  if (host === '')
    throw new UsageError('--host must be an address or a host name, such as 127.0.0.1 or 0.0.0.0');
  const dataDir = flags.dataDir ?? variables.text('CUTCARD_DATA_DIR') ?? DEFAULT_PLACE.dataDir;
  if (dataDir.trim() === '') throw new UsageError('--data-dir must name a directory');
  return { host, port: Number(port), dataDir: resolve(dataDir) };
}

/** Says what to do about a failure to listen at `place`, or gives undefined for any other error. */
export function explainListenError(error: unknown, { host, port }: Place): string | undefined {
  const { code, syscall, hostname } = error as NodeJS.ErrnoException & { hostname?: string };
  if (syscall === 'getaddrinfo' && hostname === host) {
    return `cannot listen on ${JSON.stringify(host)}: no such host; choose another with --host`;
  }
  if (syscall !== 'listen' && syscall !== 'bind') return undefined;
  if (code === 'EADDRINUSE') return `port ${port} on ${host} is already in use; choose another with --port`;
  if (code === 'EACCES') return `this user may not listen on port ${port}; choose another with --port`;
  return `cannot listen on ${host} (${code ?? syscall}); give --host an address of this machine`;
}
