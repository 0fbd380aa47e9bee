import pg from 'pg';
import { TestAdmin } from '../kit/admin.js';
import { openBackstage } from '../kit/backstage.js';
import { runCli } from '../kit/cli.js';
import { PATIENCE_MS, type ReplicatedRedis } from '../kit/replicas.js';
import { until } from '../kit/until.js';
import { audit } from './auditor.js';
import { Crowd } from './crowd.js';
import { Dice } from './dice.js';
import { FAULTS, type FaultKind, type Scene } from './fault-kinds.js';
import { Site } from './site.js';

const GATEWAYS = 3;

export interface TrialPlan {
  readonly seed: string;
  readonly bots: number;
  readonly thinkMs: number;
  readonly faults: readonly FaultKind[];
  readonly tell?: (line: string) => void;
}

/** Bots play on three gateways through the faults, one after another. Then everything is checked. */
export async function runTrial(redis: ReplicatedRedis, { seed, bots, thinkMs, faults, tell }: TrialPlan) {
  const startedMs = performance.now();
  const seconds = () => Math.round((performance.now() - startedMs) / 1000);
  const site = await new Site(redis.url).open(GATEWAYS);
  const crowd = new Crowd(site.url, thinkMs);
  const scene: Scene = { site, redis, crowd, dice: new Dice(seed), returnsMs: [] };
  const withheld = () => crowd.verdicts.filter(({ bet }) => bet?.withheld).length;
  try {
    await crowd.gather(bots);
    await crowd.playsOn(0.5);
    for (const [index, kind] of faults.entries()) {
      tell?.(
        `${seconds()} s, ${crowd.verdicts.length} hands, ${withheld()} withheld. Fault ${index + 1}: ${kind}`,
      );
      await FAULTS[kind](scene);
      await redis.settled();
      await site.ready();
      await crowd.playsOn(0.05);
    }
    await crowd.leave();
    const { problems, records } = await inspect(site, crowd);
    const count = (status: string) => crowd.verdicts.filter((verdict) => verdict.status === status).length;
    const returnsMs = scene.returnsMs.flat().toSorted((a, b) => a - b);
    const percentile = (share: number) => returnsMs[Math.ceil(share * returnsMs.length) - 1];
    const figures = {
      seconds: seconds(),
      faults: faults.length,
      records,
      acknowledged: crowd.commands.filter(({ reply }) => reply?.ok).length,
      hands: { verified: count('verified'), degraded: count('degraded'), failed: count('failed') },
      withheld: withheld(),
      playingAgainMs: {
        count: returnsMs.length,
        p50: percentile(0.5),
        p99: percentile(0.99),
        slowestOfEachKill: scene.returnsMs.map((times) => Math.max(0, ...times)),
      },
    };
    return { problems, figures };
  } catch (error) {
    tell?.([...crowd.problems.slice(0, 20), site.log.slice(-5_000)].join('\n'));
    throw error;
  } finally {
    crowd.close();
    await site.close();
  }
}

async function inspect(site: Site, crowd: Crowd): Promise<{ problems: string[]; records: number }> {
  const problems = [...crowd.problems];
  const gateway = site.gateways[0]!;
  const store = await openBackstage(gateway);
  const sql = new pg.Client(site.postgres.url);
  try {
    await store.summaries.refresh();
    for (const table of store.summaries.byId.keys()) {
      const { seats, round } = (await store.tables.read(table)).state.view;
      if (seats.length > 0 || round?.bets.length) problems.push(`stuck: ${table} is still ${round?.phase}`);
    }
    const wallets = new Map<string, number>();
    for (const { player } of crowd.clients)
      wallets.set(player!, (await store.players.account(player!))!.balance);
    const ledger = await new TestAdmin(gateway).cli('ledger', 'check', '--json');
    if (!ledger.json?.ok) problems.push(`ledger check: ${ledger.stdout}${ledger.stderr}`);
    await until(() => store.sweeper.sweepAll().then(() => store.sweeper.backlog === 0), PATIENCE_MS);
    const audited = await runCli(['audit', site.url, '--json']);
    if (!audited.json?.ok) problems.push(`audit: ${audited.stdout}${audited.stderr}`);

    await sql.connect();
    const texts = async (query: string): Promise<string[]> =>
      (await sql.query(query)).rows.map(({ text }) => text);
    const records = (await texts('select text from rounds join log using (index)')).map((text) =>
      JSON.parse(text),
    );
    const journal = (await texts('select text from transfers')).map((text) => JSON.parse(text));
    const sightings = crowd.verdicts.map(({ table, round, record }) => ({ table, round, ...record }));
    const failed = crowd.verdicts.filter(({ status }) => status === 'failed');
    problems.push(
      ...(await texts('select reason as text from conflicts')).map((reason) => `conflict: ${reason}`),
      ...failed.map(({ table, round, reasons }) => `failed: ${table} round ${round}: ${reasons.join('; ')}`),
      ...audit({ commands: crowd.commands, sightings, records, journal, wallets }),
    );
    if (crowd.commands.some(({ reply }) => reply?.code === 'service.internal')) {
      problems.push(
        `service.internal: ${site.log
          .match(/.*"stack".*/g)
          ?.slice(0, 10)
          .join('\n')}`,
      );
    }
    return { problems, records: records.length };
  } finally {
    await Promise.all([store.close(), sql.end()]);
  }
}
