import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { signCheckpoint } from '#audit/checkpoint';
import { entryLeafHash, type LogEntry } from '#audit/log-entry';
import { MerkleAppender } from '#audit/merkle';
import type { NoteSigner } from '#protocol/note';
import { scratchDirectory } from './child.js';

/** The lines of a saved log: a checkpoint of exactly these entries, then the entries. */
export function signedLog(signer: NoteSigner, entries: readonly LogEntry[]): any[] {
  const tree = new MerkleAppender();
  for (const entry of entries) tree.append(entryLeafHash(entry));
  return [
    { checkpoint: signCheckpoint(signer, { origin: 'test', size: tree.size, root: tree.root() }) },
    ...entries,
  ];
}

export const jsonLines = (lines: readonly object[]) =>
  lines.map((line) => `${JSON.stringify(line)}\n`).join('');

export function fileOf(content: string | readonly object[]): string {
  const path = join(scratchDirectory('log'), 'log.jsonl');
  writeFileSync(path, typeof content === 'string' ? content : jsonLines(content));
  return path;
}
