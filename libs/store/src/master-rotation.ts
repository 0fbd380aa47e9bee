import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { RefusalError } from '#protocol/errors';
import type { Keyring } from './keyring.js';
import { HOUSE } from './layout.js';
import type { Link } from './link.js';
import type { MasterKey } from './master-keys.js';
import { randomHex } from './random.js';
import { loadScript } from './script.js';
import { SetupError } from './setup-error.js';

const reportMasters = loadScript('report-masters');

/** A gateway that has been silent this long is taken to be gone. Each reports every two seconds. */
const SILENT_MS = 6_000;
/** How long a shared file may take to show a new line to every gateway. */
const SHARING_MS = 1_500;
const POLL_MS = 100;

interface Reader {
  /** For people: the file and the host. */
  readonly place: string;
  readonly masters: readonly string[];
  /** By Redis's clock. */
  readonly atMs: number;
}

/**
 * Replaces the master key in steps of which any may be the last before a crash: the new key goes into the
 * file, every gateway confirms it, one write reseals the keyring, and the old key leaves the file.
 */
export class MasterRotation {
  private readonly gateway = randomHex(8);

  constructor(
    private readonly link: Link,
    private readonly keyring: Keyring,
  ) {}

  /** Throws `RefusalError`. A key that an unfinished rotation or the operator has added is the one used. */
  async rotate(): Promise<void> {
    const { next, passedOver } = await this.successor();
    if (!(await this.isReadEverywhere(next))) return;
    await this.keyring.change((draft) => {
      if (this.isSpare(next)) draft.reseal(next, passedOver);
    });
  }

  /** Says which keys this gateway can read, and takes retired ones out of its file. */
  async tend(): Promise<void> {
    const { masterKeyFile: file } = this.keyring;
    const { master, policy } = this.keyring.keys;
    const { masters } = await this.report();
    if (!masters.includes(master.id)) {
      await this.keyring.refresh();
      if (this.keyring.keys.master.id !== master.id) return;
      throw new SetupError(
        `${file.path} no longer holds ${master.id}: put it back, or rotate the master key`,
      );
    }
    if (policy.retiredMasters.length === 0) return;
    await file.drop(policy.retiredMasters).catch((error: unknown) => {
      // The operator keeps a read-only file, and removes the line.
      if (!isReadOnly(error)) throw error;
    });
  }

  async leave(): Promise<void> {
    await this.link.read((redis) => redis.hdel(HOUSE.masterReaders, this.gateway));
  }

  private isSpare({ id }: MasterKey): boolean {
    const { master, policy } = this.keyring.keys;
    return id !== master.id && !policy.retiredMasters.includes(id);
  }

  private async successor(): Promise<{ next: MasterKey; passedOver: string[] }> {
    const { masterKeyFile: file } = this.keyring;
    await this.keyring.refresh();
    try {
      const spares = (await file.read()).filter((key) => this.isSpare(key));
      const next = spares.at(-1) ?? (await file.add());
      await file.sync();
      return { next, passedOver: spares.map(({ id }) => id).filter((id) => id !== next.id) };
    } catch (error) {
      throw new RefusalError(
        'key.master-file',
        `Cannot add a key to ${file.path} (${(error as Error).message}). Add a line of 64 random hex digits ` +
          'to the master key file of every gateway, then rotate again.',
      );
    }
  }

  /** False if another rotation got there first. */
  private async isReadEverywhere(next: MasterKey): Promise<boolean> {
    for (let startMs: number | undefined; ;) {
      const { nowMs, readers } = await this.report();
      const deadlineMs = (startMs ??= nowMs) + SHARING_MS;
      const lacking = readers.filter(({ masters }) => !masters.includes(next.id));
      if (lacking.length === 0) return true;
      await this.keyring.refresh();
      if (!this.isSpare(next)) return false;
      if (lacking.some(({ atMs }) => atMs > deadlineMs)) {
        throw new RefusalError(
          'key.master-not-shared',
          `Nothing was resealed. The new key ${next.id} is in ${this.place}, but not in ` +
            `${lacking.map(({ place }) => place).join(' or ')}. Copy the file there, then rotate again.`,
        );
      }
      await sleep(POLL_MS);
    }
  }

  private get place(): string {
    return `${this.keyring.masterKeyFile.path} on ${hostname()}`;
  }

  private async report(): Promise<{ masters: string[]; nowMs: number; readers: Reader[] }> {
    // A gateway whose file is unreadable is still live, and must hold a rotation up.
    const masters = (await this.keyring.masterKeyFile.read().catch(() => [])).map(({ id }) => id);
    const [nowMs, ...reports] = await this.link.run<[number, ...[number, string][]]>(
      reportMasters,
      0,
      (call) => ({
        readers: call.key(HOUSE.masterReaders),
        gateway: this.gateway,
        text: call.text(JSON.stringify({ place: this.place, masters })),
        silentMs: SILENT_MS,
      }),
    );
    const readers = reports.map(([atMs, text]) => ({ ...(JSON.parse(text) as Omit<Reader, 'atMs'>), atMs }));
    return { masters, nowMs, readers };
  }
}

function isReadOnly(error: unknown): boolean {
  return ['EROFS', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '');
}
