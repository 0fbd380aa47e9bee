import { createJudge } from '#client/judge';
import { offer } from './remote.js';

const jobs = { judge: createJudge(), load: (): void => undefined };
export type JudgeJobs = typeof jobs;
offer(jobs);
