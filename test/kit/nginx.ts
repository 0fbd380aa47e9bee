import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { obtainProgram, type Recipe } from '../../src/serve/programs.js';
import { freePort, removeDirectory, scratchDirectory, startChild } from './child.js';

const NGINX: Recipe = {
  title: 'nginx',
  commands: ['nginx'],
  versionFlag: '-v',
  accepts: (version) => version.includes('nginx'),
  debianPackages: ['nginx'],
  locate: (root) => join(root, 'usr/sbin/nginx'),
  packageNames: { apt: 'nginx', dnf: 'nginx', pacman: 'nginx', apk: 'nginx', brew: 'nginx' },
};

export interface TestNginx {
  readonly url: string;
  readonly pid: number;
  stop(): Promise<void>;
}

/** A real nginx. `http` gives the inside of its http block, given the loopback address to listen on. */
export async function startNginx(http: (listen: string) => string): Promise<TestNginx> {
  const PATH = [process.env.PATH, '/usr/sbin'].join(delimiter);
  const program = await obtainProgram(NGINX, { ...process.env, PATH });
  const directory = scratchDirectory('nginx');
  const listen = `127.0.0.1:${await freePort()}`;
  const buffers = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (use) => `${use}_temp_path ${use};`,
  );
  writeFileSync(
    join(directory, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log stderr;
     events { worker_connections 4096; }
     http { access_log off; ${buffers.join(' ')} ${http(listen)} }`,
  );
  const server = await startChild(
    program.path,
    ['-p', directory, '-c', 'nginx.conf', '-e', 'stderr'],
    { env: { ...process.env, ...program.env }, orphanSignal: 'KILL' },
    // It writes this file once it listens.
    () => existsSync(join(directory, 'nginx.pid')),
  );
  return {
    url: `http://${listen}`,
    pid: server.child.pid!,
    async stop() {
      await server.end('SIGTERM');
      removeDirectory(directory);
    },
  };
}
