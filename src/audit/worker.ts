import { checkEntry, type Finding } from '#audit/check-entry';
import type { Trust } from '#audit/check-record';
import type { BeaconChain } from '#dealer/beacon';
import { equipFor } from '../commands/verify/round-trust.js';

export interface Job {
  readonly entries: readonly Record<string, unknown>[];
  readonly chains: readonly BeaconChain[];
}

let trust: Trust = {};

export async function checkEntries({ entries, chains }: Job): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const entry of entries) {
    trust = await equipFor(entry.commitment, trust, chains);
    findings.push(checkEntry(entry, trust));
  }
  return findings;
}

export async function returnToPlayer({ game, rules }: { game: string; rules: string }): Promise<number> {
  const { analyse } = await import('#games/odds');
  return analyse(game, JSON.parse(rules)).returnToPlayer;
}
