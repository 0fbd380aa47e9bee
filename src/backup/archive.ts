import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rename, writeFile, type FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { createGunzip, gzip } from 'node:zlib';
import { InputError } from '#audit/input-error';
import type { RowPage, Tips } from '#history/row-dump';
import type { KeyPiece } from '#store/key-dump';
import type { SealedKeyring } from '#store/sealed-keyring';
import { createSecretFile } from '#store/secret-file';
import { cannotRead, reasonFor } from '../input-stream.js';
import { UsageError } from '../outcome.js';

// A backup is gzipped JSON Lines: the format, Redis's keys, SQL's rows, a summary, and the SHA-256 of all those.

export const BACKUP_FORMAT = 1;

const FIRST_LINE = /^\{"cutcard":"backup","format":(?<format>\d+)[,}]/;
const FIRST_LINE_BYTES = 64;
const MAX_LINE_BYTES = 128 * 1024 * 1024;
const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 10;

export interface Summary {
  /** When the backup began. */
  readonly createdAt: string;
  readonly sqlVersion: number;
  /** The id of the master key that it needs. */
  readonly masterKey: string;
  /** The latest of Redis's and SQL's. */
  readonly keyring: SealedKeyring;
  readonly tips: Tips;
}

interface Parts {
  keys: readonly KeyPiece[];
  rows: RowPage;
}

export type AddPart = <Name extends keyof Parts>(name: Name, part: Parts[Name]) => Promise<void>;

const compress = promisify(gzip);
const sealOf = (sha256: string): string => `${JSON.stringify({ sha256 })}\n`;

/** The file appears whole or not at all. Throws `UsageError` if there is one already, as `fill` must if it fails. */
export async function writeArchive(path: string, fill: (add: AddPart) => Promise<Summary>): Promise<Summary> {
  let summary: Summary | undefined;
  const cannotWrite = (error: unknown): never => {
    if (error instanceof InputError) throw error;
    throw new UsageError(
      `cannot write ${JSON.stringify(path)}: ${reasonFor(error as NodeJS.ErrnoException)}`,
    );
  };
  const writeAll = async (file: FileHandle): Promise<void> => {
    const hash = createHash('sha256');
    let writing: Promise<void> = Promise.resolve();
    // Each line is a gzip member of its own, compressed while the next is being read.
    const write = async (line: string): Promise<void> => {
      await writing;
      writing = compress(line, { level: 1 })
        .then((bytes) => file.writeFile(bytes))
        .catch(cannotWrite);
      writing.catch(() => undefined);
    };
    const add = (value: object): Promise<void> => {
      const line = `${JSON.stringify(value)}\n`;
      hash.update(line);
      return write(line);
    };
    await add({ cutcard: 'backup', format: BACKUP_FORMAT });
    summary = await fill((name, part) => add({ [name]: part }));
    await add({ summary });
    await write(sealOf(hash.digest('hex')));
    await writing;
  };
  const isNew = await createSecretFile(path, writeAll, claimAndRename).catch(cannotWrite);
  if (!isNew || !summary) throw alreadyExists(path);
  return summary;
}

/** Backups go to memory sticks and network shares, which have no hard links. */
async function claimAndRename(draft: string, path: string): Promise<void> {
  await writeFile(path, '', { flag: 'wx', mode: 0o600 });
  await rename(draft, path);
}

export function alreadyExists(path: string): UsageError {
  return new UsageError(`${JSON.stringify(path)} already exists, and a backup never replaces a file`);
}

/** Reads the whole file. Throws `UsageError` unless it is whole, unaltered and of a known format. */
export async function checkArchive(path: string): Promise<{ summary: Summary; sha256: string }> {
  const lines = checkedLines(path);
  let last: Buffer | undefined;
  for (let next = await lines.next(); ; next = await lines.next()) {
    if (next.done) return { ...(JSON.parse(String(last)) as { summary: Summary }), sha256: next.value };
    last = next.value;
  }
}

/** One kind of part, from a file that `checkArchive` has passed. It throws at the end if the file has changed. */
export async function* readParts<Name extends keyof Parts>(
  path: string,
  sha256: string,
  name: Name,
): AsyncGenerator<Parts[Name]> {
  const [lines, start] = [checkedLines(path), `{"${name}":`];
  let next;
  while (!(next = await lines.next()).done) {
    if (next.value.toString('latin1', 0, start.length) === start)
      yield (JSON.parse(String(next.value)) as Parts)[name];
  }
  if (next.value !== sha256) throw cannotRead(path, 'it changed during the restore');
}

/** Every line but the last, which must be their hash. Returns that. */
async function* checkedLines(path: string): AsyncGenerator<Buffer, string> {
  const hash = createHash('sha256');
  let held: Buffer | undefined;
  for await (const line of readLines(path)) {
    if (held) {
      hash.update(held);
      yield held;
    }
    held = line;
  }
  const sha256 = hash.digest('hex');
  if (String(held) === sealOf(sha256)) return sha256;
  const hasSeal = String(held).startsWith('{"sha256":');
  throw cannotRead(path, hasSeal ? 'it has been altered: its hash does not match' : 'it is cut off');
}

async function* readLines(path: string): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  pipeline(createReadStream(path, { highWaterMark: CHUNK_BYTES }), gunzip, () => undefined);
  let [pieces, length, isFirst] = [[] as Buffer[], 0, true];
  try {
    for await (let chunk of gunzip as AsyncIterable<Buffer>) {
      if (isFirst) checkFormat(chunk.toString('latin1', 0, FIRST_LINE_BYTES));
      isFirst = false;
      for (let end; (end = chunk.indexOf(NEWLINE) + 1) > 0; chunk = chunk.subarray(end)) {
        yield Buffer.concat([...pieces, chunk.subarray(0, end)]);
        [pieces, length] = [[], 0];
      }
      pieces.push(chunk);
      if ((length += chunk.length) > MAX_LINE_BYTES) throw new Error('it is damaged: a line is too long');
    }
  } catch (error) {
    throw cannotRead(path, explain(error as NodeJS.ErrnoException));
  }
  if (length > 0) yield Buffer.concat(pieces);
}

function checkFormat(start: string): void {
  const format = FIRST_LINE.exec(start)?.groups?.format;
  if (format === undefined) throw new Error('it is not a Cutcard backup');
  if (Number(format) > BACKUP_FORMAT) {
    throw new Error(`it is of format ${format}; this Cutcard reads up to ${BACKUP_FORMAT}: upgrade it`);
  }
}

function explain(error: NodeJS.ErrnoException): string {
  if (error.code === 'Z_BUF_ERROR') return 'it is cut off';
  if (error.code !== 'Z_DATA_ERROR') return reasonFor(error);
  return `it is damaged, or is not a Cutcard backup as it was written (gzip: ${error.message})`;
}
