import { randomUUID } from 'node:crypto';
import { HOUSE } from './layout.js';
import type { Link } from './link.js';

const RENEW_MS = 10_000;
const FORGET_MS = 30_000;

interface Report {
  readonly unixMs: number;
  readonly counts: Record<string, number>;
}

/** Spectators of each table, over all gateways. Each reports its own, and a dead one's report lapses. */
export class Spectators {
  private readonly gateway = randomUUID();
  private reported = '{}';
  private reportedMs = 0;

  constructor(private readonly link: Link) {}

  async report(counts: Record<string, number>): Promise<void> {
    const text = JSON.stringify(counts);
    const unixMs = Date.now();
    if (text === this.reported && (text === '{}' || unixMs - this.reportedMs < RENEW_MS)) return;
    await this.link.read((redis) =>
      redis.hset(HOUSE.gateways, this.gateway, JSON.stringify({ unixMs, counts })),
    );
    this.reported = text;
    this.reportedMs = unixMs;
  }

  async total(): Promise<Map<string, number>> {
    const total = new Map<string, number>();
    for (const [gateway, text] of Object.entries(
      await this.link.read((redis) => redis.hgetall(HOUSE.gateways)),
    )) {
      const { unixMs, counts } = JSON.parse(text) as Report;
      if (Date.now() - unixMs > FORGET_MS)
        await this.link.read((redis) => redis.hdel(HOUSE.gateways, gateway));
      else
        for (const [table, count] of Object.entries(counts))
          total.set(table, (total.get(table) ?? 0) + count);
    }
    return total;
  }
}
