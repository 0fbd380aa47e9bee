import { isSignedBy } from '#protocol/note';
import { readRestoreNotice } from '#protocol/read-statement';
import type { Note } from '#protocol/statements';
import { keysUsed, type KeysUsed } from './check-keys.js';
import { checkRecord, type Trust } from './check-record.js';
import { entryLeafHash, readLogEntry } from './log-entry.js';
import { HASH_BYTES } from './merkle.js';
import type { Problem } from './problem.js';
import { roundLink, type RoundLink } from './table-chain.js';
import { roundFigures, type RoundFigures } from './table-returns.js';

/** What one entry shows by itself. Small and plain, so that a worker thread can hand it back. */
export interface Finding {
  readonly kind: 'record' | 'key' | 'restore' | 'unreadable';
  readonly leaf: Uint8Array;
  readonly problems: readonly Problem[];
  readonly keyStatement?: Note;
  readonly keysUsed?: KeysUsed;
  readonly round?: { readonly link: RoundLink; readonly figures: RoundFigures };
}

/** The slow part of an audit, which needs no other entry. Never throws. */
export function checkEntry(value: unknown, trust: Omit<Trust, 'keys'>): Finding {
  let leaf: Uint8Array = new Uint8Array(HASH_BYTES);
  try {
    const entry = readLogEntry(value);
    leaf = entryLeafHash(entry);
    if ('key' in entry) return { kind: 'key', leaf, problems: [], keyStatement: entry.key };
    if ('restore' in entry) {
      const { signingKey } = readRestoreNotice(entry.restore);
      const problems: Problem[] = isSignedBy(entry.restore, signingKey)
        ? []
        : [{ code: 'signature', message: `the restore notice is not signed by its key ${signingKey}` }];
      return { kind: 'restore', leaf, problems, keysUsed: { signingKey } };
    }
    const { problems, round } = checkRecord(entry, trust);
    if (!round) return { kind: 'record', leaf, problems };
    const summary = { link: roundLink(round), figures: roundFigures(round) };
    return { kind: 'record', leaf, problems, keysUsed: keysUsed(round), round: summary };
  } catch (error) {
    return { kind: 'unreadable', leaf, problems: [{ code: 'malformed', message: (error as Error).message }] };
  }
}
