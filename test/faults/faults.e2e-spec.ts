import { availableParallelism, loadavg } from 'node:os';
import { expect, test } from '@jest/globals';
import { startCluster } from '../kit/cluster.js';
import { startSentinel } from '../kit/sentinel.js';
import { Dice } from './dice.js';
import type { FaultKind } from './fault-kinds.js';
import { runTrial, type TrialPlan } from './trial.js';

/** `npm run faults` sets this. */
const IS_LONG = process.env.FAULT_FORM === 'long';
const TIMEOUT_MS = (IS_LONG ? 60 : 10) * 60_000;

type Mix = Partial<Record<FaultKind, number>>;

const LONG: Mix = {
  'gateway killed': 12,
  'gateway stopped, then continued': 10,
  'gateway restarted': 3,
  'replies to players cut': 18,
  'replies from Redis cut': 18,
  'master killed and restarted': 6,
  'replica killed and restarted': 4,
  'failover from a killed master': 3,
  'failover from a running master': 3,
  'SQL down': 4,
};

const TRIALS = IS_LONG
  ? [
      { name: 'Sentinel', start: startSentinel, mix: { ...LONG, 'subscriptions cut': 19 } },
      {
        name: 'Cluster',
        start: () => startCluster(2),
        mix: { ...LONG, 'subscriptions cut': 11, 'slot migrated': 8 },
      },
    ]
  : [
      {
        name: 'Sentinel',
        start: startSentinel,
        mix: {
          'gateway killed': 1,
          'gateway stopped, then continued': 1,
          'replies to players cut': 1,
          'replies from Redis cut': 1,
          'failover from a running master': 1,
          'SQL down': 1,
        },
      },
      {
        name: 'Cluster',
        start: () => startCluster(1),
        mix: {
          'subscriptions cut': 1,
          'master killed and restarted': 1,
          'failover from a killed master': 1,
          'slot migrated': 1,
        },
      },
    ];

function planFor(mix: Mix): TrialPlan {
  const { FAULT_SEED = '1', FAULT_COUNT = '100', FAULT_BOTS = '500', FAULT_THINK_MS = '4000' } = process.env;
  const all = Object.entries(mix).flatMap(([kind, count]) => Array<FaultKind>(count).fill(kind as FaultKind));
  const faults = new Dice(`${FAULT_SEED}/order`)
    .shuffled(all)
    .filter((kind) => kind.includes(process.env.FAULT_ONLY ?? ''))
    .slice(0, Number(FAULT_COUNT));
  if (!IS_LONG) return { seed: FAULT_SEED, faults, bots: 18, thinkMs: 100 };
  const tell = (line: string) => process.stderr.write(`${line}\n`);
  return { seed: FAULT_SEED, faults, bots: Number(FAULT_BOTS), thinkMs: Number(FAULT_THINK_MS), tell };
}

test.each(TRIALS)(
  'on $name, bots play through faults and nothing is lost',
  async ({ name, start, mix }) => {
    const plan = planFor(mix);
    const redis = await start();
    const { problems, figures } = await runTrial(redis, plan).finally(() => redis.stop());
    const machine = { cores: availableParallelism(), load: Math.round(loadavg()[1]!) };
    plan.tell?.(`${name}: ${JSON.stringify({ ...figures, problems: problems.length, machine })}`);
    expect(problems.slice(0, 30)).toEqual([]);
    expect(figures.hands.verified).toBeGreaterThan(plan.bots);
  },
  TIMEOUT_MS,
);
