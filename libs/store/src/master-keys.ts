import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { sha256Hex } from '#primitives';
import { createSecretFile, withSyncedFile } from './secret-file.js';
import { SetupError } from './setup-error.js';

const KEY_DIGITS = 64;
const KEY = /^[0-9a-f]{64}$/;

export interface MasterKey {
  /** Names the key without giving it away. */
  readonly id: string;
  readonly bytes: Uint8Array;
}

function masterKey(hex: string): MasterKey {
  return {
    id: `master-${sha256Hex(`cutcard master key ${hex}`).slice(0, 12)}`,
    bytes: Buffer.from(hex, 'hex'),
  };
}

const newKeyHex = (): string => randomBytes(KEY_DIGITS / 2).toString('hex');

/**
 * The file that holds the master key, in hex. Redis never sees it. During a rotation it has two keys.
 *
 * It is only ever appended to or overwritten in place: a gateway that rewrote it could lose the key that
 * another had just added. A line that starts with `#` is a comment, so one byte switches a key on or off, and
 * no crash leaves half a key.
 */
export class MasterKeyFile {
  constructor(readonly path: string) {}

  /** Oldest first. Empty if there is no file. */
  async read(): Promise<MasterKey[]> {
    const text = await readFile(this.path, 'utf8').catch((error: unknown) => {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === 'ENOENT') return '';
      throw new SetupError(`cannot read the master key: ${message}`);
    });
    const lines = text
      .toLowerCase()
      .replace(/#.*/g, '')
      .split(/[\r\n]/);
    return lines
      .map((line) => line.trim())
      .filter(Boolean)
      .map((hex) => {
        if (!KEY.test(hex)) throw new SetupError(`${this.path} must hold keys of 64 hex digits, one a line`);
        return masterKey(hex);
      });
  }

  /** The newest key, made now if there is none. Gateways that start together on one file get the same. */
  async ensure(): Promise<MasterKey> {
    if ((await this.read()).length === 0) {
      await createSecretFile(this.path, `${newKeyHex()}\n`).catch((error: unknown) => {
        throw new SetupError(`cannot create the master key: ${(error as Error).message}`);
      });
    }
    const newest = (await this.read()).at(-1);
    if (!newest) throw new SetupError(`${this.path} is empty; delete it to have a master key made`);
    return newest;
  }

  /** Makes a key and adds it durably. */
  async add(): Promise<MasterKey> {
    const hex = newKeyHex();
    await withSyncedFile(this.path, 'a', (file) => file.write(`\n#${hex}\n`));
    await withSyncedFile(this.path, 'r+', async (file) => {
      const position = (await file.readFile()).indexOf(`#${hex}`);
      if (position < 0) throw new Error('the file was replaced while a key was being added');
      await file.write('\n', position);
    });
    return masterKey(hex);
  }

  /** A key that somebody else added may still be only in the system's cache. */
  sync(): Promise<void> {
    return withSyncedFile(this.path, 'r', () => Promise.resolve());
  }

  /** Overwrites these keys with a comment that names them. Opens the file for writing only if it holds one. */
  async drop(ids: readonly string[]): Promise<void> {
    const find = (bytes: Buffer): { id: string; position: number }[] =>
      [...bytes.toString('latin1').matchAll(/[0-9a-f]{64}/gi)]
        .map(({ 0: hex, index }) => ({ id: masterKey(hex.toLowerCase()).id, position: index }))
        .filter(({ id }) => ids.includes(id));
    if (find(await readFile(this.path)).length === 0) return;
    await withSyncedFile(this.path, 'r+', async (file) => {
      for (const { id, position } of find(await file.readFile())) {
        await file.write('#', position);
        await file.sync();
        await file.write(`# ${id} is retired`.padEnd(KEY_DIGITS), position);
      }
    });
  }
}
