import { randomBytes } from 'node:crypto';
import { link, open, readFile, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { sha256Hex } from '#primitives';
import { SetupError } from './setup-error.js';

export interface MasterKey {
  /** Names the key without giving it away. */
  readonly id: string;
  readonly bytes: Uint8Array;
}

/** The file that holds the master key, in hex. Redis never sees it. During a rotation it has two lines. */
export class MasterKeyFile {
  constructor(readonly path: string) {}

  /** Oldest first. Empty if there is no file. */
  async read(): Promise<MasterKey[]> {
    const text = await readFile(this.path, 'utf8').catch((error: unknown) => {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === 'ENOENT') return '';
      throw new SetupError(`cannot read the master key: ${message}`);
    });
    return (text.toLowerCase().match(/\S+/g) ?? []).map((hex) => {
      if (!/^[0-9a-f]{64}$/.test(hex))
        throw new SetupError(`${this.path} must hold keys of 64 hex digits, one a line`);
      return {
        id: `master-${sha256Hex(`cutcard master key ${hex}`).slice(0, 12)}`,
        bytes: Buffer.from(hex, 'hex'),
      };
    });
  }

  /** The newest key, made now if there is none. Gateways that start together on one file get the same. */
  async ensure(): Promise<MasterKey> {
    if ((await this.read()).length === 0) await this.create();
    const newest = (await this.read()).at(-1);
    if (!newest) throw new SetupError(`${this.path} is empty; delete it to have a master key made`);
    return newest;
  }

  private async create(): Promise<void> {
    const draft = `${this.path}.${randomBytes(6).toString('hex')}`;
    try {
      const file = await open(draft, 'wx', 0o600);
      await file.writeFile(`${randomBytes(32).toString('hex')}\n`);
      await file.sync();
      await file.close();
      // Unlike a rename, a link never replaces a key that another gateway has just made.
      await link(draft, this.path);
      const folder = await open(dirname(this.path));
      await folder.sync();
      await folder.close();
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code !== 'EEXIST') throw new SetupError(`cannot create the master key: ${message}`);
    } finally {
      await rm(draft, { force: true });
    }
  }
}
