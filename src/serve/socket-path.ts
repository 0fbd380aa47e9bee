import { closeSync, mkdtempSync, openSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/** The shorter of Linux's and macOS's limits. */
const LONGEST_SOCKET_PATH_BYTES = 103;

export interface SocketPath {
  readonly path: string;
  release(): void;
}

/** A path to the socket `name` in `directory` that is short enough to connect to, however deep that lies. */
export function shortSocketPath(directory: string, name: string): SocketPath {
  const path = join(directory, name);
  if (Buffer.byteLength(path) <= LONGEST_SOCKET_PATH_BYTES) return { path, release: () => undefined };

  if (process.platform === 'linux') {
    // Unlike a link in /tmp, this leaves nothing behind and cannot be swept away under a long-running service.
    const descriptor = openSync(directory, 'r');
    return {
      path: `/proc/${process.pid}/fd/${descriptor}/${name}`,
      release() {
        closeSync(descriptor);
      },
    };
  }
  const shortcut = mkdtempSync('/tmp/cutcard-');
  symlinkSync(directory, join(shortcut, 'link'));
  return {
    path: join(shortcut, 'link', name),
    release() {
      rmSync(shortcut, { recursive: true, force: true });
    },
  };
}
