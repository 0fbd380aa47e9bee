import { readdirSync, readFileSync } from 'node:fs';

/** Linux reports process times in hundredths of a second on every architecture that Node runs on. */
const MS_PER_TICK = 10;

function readStat(path) {
  const [, name, rest] = /\((.*)\) (.*)/s.exec(readFileSync(path, 'utf8'));
  const [user, system, childUser, childSystem] = rest.split(' ').slice(11, 15).map(Number);
  return { name, ownMs: (user + system) * MS_PER_TICK, childrenMs: (childUser + childSystem) * MS_PER_TICK };
}

/** User and system time of every thread, and of children such as Redis's rewrites of its log. */
function processMs(pid) {
  const { ownMs, childrenMs } = readStat(`/proc/${pid}/stat`);
  return ownMs + childrenMs;
}

function historyMs(pid) {
  return readdirSync(`/proc/${pid}/task`)
    .map((thread) => readStat(`/proc/${pid}/task/${thread}/stat`))
    .reduce((sum, { name, ownMs }) => sum + (name === 'history' ? ownMs : 0), 0);
}

function read({ server, redis }) {
  const history = historyMs(server.child.pid);
  return {
    wallMs: performance.now(),
    serverMs: processMs(server.child.pid) - history,
    redisMs: redis ? processMs(redis.child.pid) : 0,
    historyMs: history,
  };
}

/** Starts counting. The function that it returns gives the time, and each part's CPU time, used since. */
export function meter(stage) {
  const before = read(stage);
  return () => Object.fromEntries(Object.entries(read(stage)).map(([key, ms]) => [key, ms - before[key]]));
}

/** The resident set as it is, and at its largest so far. */
export function residentKb({ child }) {
  const status = readFileSync(`/proc/${child.pid}/status`, 'utf8');
  const [now, peak] = [/VmRSS:\s*(\d+)/, /VmHWM:\s*(\d+)/].map((line) => Number(line.exec(status)[1]));
  return { now, peak };
}
