// Preloaded into every server, so that the kernel's figures tell the SQL history's thread from the others.
// That thread is the one that loads SQLite.
import { writeFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const { dlopen } = process;

if (!isMainThread) {
  process.dlopen = (module, path, ...flags) => {
    if (path.includes('libsql')) writeFileSync('/proc/thread-self/comm', 'history');
    dlopen(module, path, ...flags);
  };
}
