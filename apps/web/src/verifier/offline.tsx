import '../parts/base.css';
import { render } from 'preact';
import { remote } from '../workers/remote.js';
import type { VerifyJobs } from '../workers/verify.worker.js';
import InlineWorker from '../workers/verify.worker.ts?worker&inline';
import { Verifier } from './verifier.js';

render(
  <main>
    <div class="narrow stack">
      <h1>Cutcard verifier</h1>
      <p class="muted">This file works offline, and can send nothing anywhere.</p>
      <Verifier check={remote<VerifyJobs>(() => new InlineWorker())} />
    </div>
  </main>,
  document.body,
);
