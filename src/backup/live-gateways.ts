import { listenTo, readPulse } from '#history/pulse';
import { HOUSE } from '#store/layout';
import { UsageError } from '../outcome.js';
import type { Stores } from './stores.js';

/** Throws `UsageError` if a gateway is using either store. Each reports to both at the same pace. */
export async function refuseLiveGateways({ link, database }: Stores): Promise<void> {
  const readReports = (): Promise<string[]> => link.read((redis) => redis.hvals(HOUSE.masterReaders));
  const [reports, pulse] = [await readReports(), await readPulse(database.sql)];
  if (reports.length === 0 && pulse === null) return;
  let isDatabaseInUse = false;
  for await (const heard of listenTo(readReports)) {
    if (heard.some((report) => !reports.includes(report))) {
      throw new UsageError('a gateway is using this Redis; stop every gateway first');
    }
    isDatabaseInUse ||= (await readPulse(database.sql)) !== pulse;
  }
  if (isDatabaseInUse) {
    throw new UsageError(
      'a gateway with another Redis is using this history database; stop every gateway first, or give a trial restore a database of its own',
    );
  }
}
