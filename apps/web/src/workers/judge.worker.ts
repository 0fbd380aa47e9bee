import type { Evidence, Verdict } from '#client/evidence';
import { createJudge } from '#client/judge';
import { offer } from './remote.js';

let current = { entry: 0, judge: createJudge() };

/** A judge remembers a key history, and the page's next connection may be to a service with another. */
function judge(entry: number, evidence: Evidence): Promise<Verdict> {
  if (entry !== current.entry) current = { entry, judge: createJudge() };
  return current.judge(evidence);
}

const jobs = { judge, load: (): void => undefined };
export type JudgeJobs = typeof jobs;
offer(jobs);
