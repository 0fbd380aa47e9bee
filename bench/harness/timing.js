import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { CLI } from './stage.js';
import { median } from './statistics.js';

export async function timeMs(job) {
  const startMs = performance.now();
  await job();
  return performance.now() - startMs;
}

export async function medianMs(times, job, pauseMs = 0) {
  const taken = [];
  while (taken.length < times) taken.push(await sleep(pauseMs).then(() => timeMs(job)));
  return median(taken);
}

/** Runs `cutcard … --json`. Throws if it fails. */
export async function cutcard(...args) {
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, ...args, '--json']);
  return JSON.parse(stdout);
}

/** Throws if the answer is not a success. */
export async function request(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  return response.json();
}
