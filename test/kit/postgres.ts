import { execFile } from 'node:child_process';
import { chownSync, existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { obtainProgram, type Recipe } from '../../src/serve/programs.js';
import { freePort, removeDirectory, scratchDirectory, startChild } from './child.js';

const NOBODY = 65534;

const POSTGRES: Recipe = {
  title: 'PostgreSQL',
  commands: ['postgres'],
  versionFlag: '--version',
  accepts: (version) => version.includes('PostgreSQL'),
  debianPackages: ['postgresql'],
  locate: (root) => join(newestBinDirectory(root), 'postgres'),
  packageNames: {
    apt: 'postgresql',
    dnf: 'postgresql-server',
    pacman: 'postgresql',
    apk: 'postgresql',
    brew: 'postgresql',
  },
};

export interface TestPostgres {
  readonly url: string;
  readonly pid: number;
  /** Ends it and deletes its data. */
  stop(): Promise<void>;
  /** Ends it as a crash would; the data stays for `restart`. */
  kill(): Promise<void>;
  restart(): Promise<void>;
}

/** A real, throwaway PostgreSQL on loopback. It refuses to run as root, so root runs it as nobody. */
export async function startPostgres(): Promise<TestPostgres> {
  // Debian keeps the server off PATH.
  const PATH = [newestBinDirectory('/'), process.env.PATH].join(delimiter);
  const program = await obtainProgram(POSTGRES, { ...process.env, PATH });
  const directory = scratchDirectory('postgres');
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(directory, user.uid, user.gid);
  const options = { ...user, cwd: directory, env: { ...process.env, ...program.env, LC_ALL: 'C' } };

  const initdb = join(dirname(realpathSync(program.path)), 'initdb');
  const layout = ['-D', directory, '-U', 'cutcard', '-A', 'trust', '-E', 'UTF8', '--no-sync'];
  await promisify(execFile)(initdb, layout, options);

  const port = await freePort();
  const launch = () =>
    startChild(
      program.path,
      ['-D', directory, '-h', '127.0.0.1', '-p', String(port), '-k', '', '-c', 'logging_collector=off'],
      { ...options, orphanSignal: 'QUIT' },
      (output) => output.includes('ready to accept connections'),
    );

  let server = await launch();
  return {
    url: `postgres://cutcard@127.0.0.1:${port}/postgres`,
    get pid() {
      return server.child.pid!;
    },
    async stop() {
      await server.end('SIGQUIT');
      removeDirectory(directory);
    },
    async kill() {
      await server.end('SIGQUIT');
    },
    async restart() {
      await server.end('SIGINT');
      server = await launch();
    },
  };
}

function newestBinDirectory(root: string): string {
  const versions = join(root, 'usr/lib/postgresql');
  const newest = Math.max(0, ...(existsSync(versions) ? readdirSync(versions).map(Number) : []));
  return join(versions, String(newest), 'bin');
}
