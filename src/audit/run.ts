import { setFlagsFromString } from 'node:v8';
import { Presets, SingleBar } from 'cli-progress';
import type { Finding } from '#audit/check-entry';
import { LogAudit, type AuditReport } from '#audit/log-audit';
import { readBeaconChains, readPinnedKey, type TrustOptions } from '../commands/verify/round-trust.js';
import { cannotRead } from '../input-stream.js';
import { BrokenJsonError, jsonObjects } from '../json-objects.js';
import { Checkers } from './checkers.js';
import { asCheckpoint, readCheckpointFrom } from './checkpoint-file.js';
import { openLog, type LogSource, type SourceEntry } from './log-source.js';
import { SavedLog } from './saved-log.js';

const BATCH_ENTRIES = 64;
/** Enough to keep every thread busy. Reading waits when there are more, which bounds the memory. */
const BATCHES_PER_THREAD = 3;

export interface AuditOptions extends Omit<TrustOptions, 'keys'> {
  readonly save?: string;
  readonly since?: string;
  readonly receipts?: string;
}

/** Throws `UsageError` if there is nothing that can be audited. */
export async function runAudit(source: string, options: AuditOptions): Promise<AuditReport> {
  // Otherwise this thread's garbage alone grows past 300 MB on Node 24, though little of it is in use.
  setFlagsFromString('--optimize-for-size');
  const pinnedKey = readPinnedKey(options.key);
  const chains = await readBeaconChains(options.beaconChain);
  const since = await readSince(options.since);
  const inputs = [source, options.since, options.receipts, options.beaconChain];
  const saved = options.save === undefined ? undefined : await SavedLog.create(options.save, inputs);
  const checkers = new Checkers(chains);
  try {
    const log = await openLog(source);
    const audit = new LogAudit({ checkpoint: log.checkpoint, since, pinnedKey });
    if (options.receipts !== undefined) await addReceipts(audit, options.receipts);
    await saved?.add([{ checkpoint: log.checkpoint }]);
    const count = await addEntries(audit, log, checkers, saved);
    // A log that fails its audit is kept too, as evidence.
    if (count >= audit.head.size) await saved?.keep();
    return await audit.finish(checkers.returnToPlayer);
  } finally {
    await Promise.all([checkers.close(), saved?.close()]);
  }
}

async function readSince(since: string | undefined): Promise<string | undefined> {
  if (since === undefined) return undefined;
  return since.includes('\n') ? asCheckpoint('--since', since) : readCheckpointFrom(since);
}

async function addReceipts(audit: LogAudit, source: string): Promise<void> {
  let isEmpty = true;
  for await (const { value, line } of jsonObjects(source)) {
    if (!('commitment' in value))
      throw cannotRead(source, `the object on line ${line} is not a receipt: it has no commitment`);
    audit.addReceipt(value, line);
    isEmpty = false;
  }
  if (isEmpty) throw cannotRead(source, 'it holds no receipt');
}

async function addEntries(
  audit: LogAudit,
  log: LogSource,
  checkers: Checkers,
  saved: SavedLog | undefined,
): Promise<number> {
  const bar = new SingleBar(
    {
      format: '{bar} {percentage}% of {total} entries, {eta_formatted} left',
      clearOnComplete: true,
      etaBuffer: 200,
    },
    Presets.shades_classic,
  );
  const running: { lines: (number | undefined)[]; findings: Promise<Finding[]> }[] = [];
  let batch: SourceEntry[] = [];
  let count = 0;
  let broken: BrokenJsonError | undefined;

  async function send(): Promise<void> {
    const values = batch.map(({ value }) => value);
    const findings = checkers.check(values);
    // If reading fails first, nobody is left to await it.
    findings.catch(() => undefined);
    running.push({ lines: batch.map(({ line }) => line), findings });
    batch = [];
    await saved?.add(values);
  }

  async function collect(leaveRunning: number): Promise<void> {
    for (const { lines, findings } of running.splice(0, running.length - leaveRunning)) {
      for (const [place, finding] of (await findings).entries()) audit.add(finding, lines[place]);
      bar.update((count += lines.length));
    }
  }

  bar.start(audit.head.size, 0);
  try {
    try {
      for await (const entry of log.entries) {
        if (batch.push(entry) < BATCH_ENTRIES) continue;
        await send();
        await collect(checkers.threads * BATCHES_PER_THREAD);
      }
    } catch (error) {
      // A saved log that breaks off is a log that fails. A download that does says nothing of the log.
      if (log.isLive || !(error instanceof BrokenJsonError)) throw error;
      broken = error;
    }
    await send();
    await collect(0);
    if (broken) audit.addProblem({ code: 'malformed', message: broken.reason });
    return count;
  } finally {
    bar.stop();
  }
}
