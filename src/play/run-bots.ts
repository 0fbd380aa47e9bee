import { open } from 'node:fs/promises';
import { finished } from 'node:stream/promises';
import { Presets, SingleBar } from 'cli-progress';
import { connect, type Client } from '#client/client';
import type { Verdict } from '#client/evidence';
import { createJudge } from '#client/judge';
import { loadFastestVrf } from '#dealer/vrf-fastest';
import { UsageError } from '../outcome.js';
import { Bot, strategyFor } from './bot.js';
import { readTrust, type ServiceFlags } from './flags.js';
import { Tally, type Counts } from './tally.js';

/** Thousands at once would keep a busy gateway past a client's patience for its first connection. */
const JOINS_AT_ONCE = 100;

export interface BotsFlags extends ServiceFlags {
  readonly players: number;
  readonly rounds: number;
  readonly spectators: number;
  readonly table: string;
  readonly thinkMs: number;
  readonly save?: string;
}

export interface BotsOutcome extends Counts {
  readonly ok: boolean;
  readonly chipsMatch: boolean;
  readonly seconds: number;
  readonly problems: readonly string[];
  readonly lastVerdict?: Verdict;
}

export async function runBots(flags: BotsFlags): Promise<BotsOutcome> {
  const options = { ...(await readTrust(flags)), judge: createJudge(await loadFastestVrf()) };
  const clients: Client[] = [];
  const join = async (guest?: string): Promise<Client> => {
    const client = await connect(flags.url, {
      ...options,
      guest,
      verify: guest === undefined ? 'all' : 'own',
    });
    clients.push(client);
    return client;
  };
  const progress = new SingleBar(
    { format: '{bar} {value}/{total} hands', clearOnComplete: true },
    Presets.legacy,
  );
  try {
    const scout = await join();
    const { config } = (await scout.watch(flags.table)).view;
    scout.close();
    // Worked out before anyone sits, so that no clock runs meanwhile.
    strategyFor(config);
    const saved = flags.save === undefined ? undefined : await createFile(flags.save);
    const tally = new Tally();
    let lastVerdict: Verdict | undefined;
    const count = (verdict: Verdict): void => {
      if (!tally.add(verdict)) return;
      lastVerdict = verdict;
      saved?.write(`${JSON.stringify(verdict.record)}\n`);
    };

    await allOf(flags.spectators, async () => (await (await join()).watch(flags.table)).on('verdict', count));
    const bots = await allOf(flags.players, async (index) =>
      Bot.join(await join(`Bot ${index + 1}`), flags.table, config, flags.thinkMs),
    );
    const startedMs = performance.now();
    progress.start(flags.players * flags.rounds, 0);
    const matches = await Promise.all(
      bots.map(async (bot) => {
        await bot.play(flags.rounds, (verdict) => {
          count(verdict);
          if (verdict.bet) progress.increment();
        });
        return bot.cashOut();
      }),
    );
    const seconds = Math.round(performance.now() - startedMs) / 1000;
    for (const client of clients) client.close();
    if (saved) await finished(saved.end());
    const chipsMatch = matches.every(Boolean);
    const { counts, problems } = tally;
    return {
      ok: chipsMatch && counts.failed === 0,
      ...counts,
      chipsMatch,
      seconds,
      problems: [...problems],
      lastVerdict,
    };
  } finally {
    progress.stop();
    for (const client of clients) client.close();
  }
}

/** Lets every job end before failing, so that none opens a connection after the others have been closed. */
async function allOf<Result>(count: number, job: (index: number) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (let from = 0; from < count; from += JOINS_AT_ONCE) {
    const jobs = Array.from({ length: Math.min(JOINS_AT_ONCE, count - from) }, (_, index) =>
      job(from + index),
    );
    await Promise.allSettled(jobs);
    results.push(...(await Promise.all(jobs)));
  }
  return results;
}

async function createFile(path: string): Promise<import('node:fs').WriteStream> {
  try {
    return (await open(path, 'w')).createWriteStream();
  } catch (error) {
    throw new UsageError(`cannot write ${path}: ${(error as Error).message}`);
  }
}
