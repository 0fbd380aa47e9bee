import { remote } from '../workers/remote.js';
import type { VerifyJobs } from '../workers/verify.worker.js';

/** The served page's verifier. The offline one carries its worker inside. */
export const checker = remote<VerifyJobs>(
  () => new Worker(new URL('../workers/verify.worker.ts', import.meta.url), { type: 'module' }),
);
