import { EventEmitter } from 'node:events';
import type { Note } from '#protocol/statements';
import { Coalesced } from './coalesced.js';
import { FIRST_POLICY, KeyringDraft, type StoredKeyring } from './keyring-draft.js';
import { HOUSE, STORE_FORMAT } from './layout.js';
import type { Link } from './link.js';
import type { MasterKeyFile } from './master-keys.js';
import { OpenKeyring } from './open-keyring.js';
import { randomHex } from './random.js';
import { loadScript } from './script.js';
import { assertKnownFormat } from './sealed-keyring.js';
import { SetupError } from './setup-error.js';

const readKeyring = loadScript('read-keyring');
const swapKeyring = loadScript('swap-keyring');

/** The house's keys. Redis holds them as one sealed value, so every change to them is atomic. */
export class Keyring extends EventEmitter<{ changed: [] }> {
  /** True while Redis holds a keyring whose master key this gateway lacks. It can then decide nothing. */
  isLockedOut = false;
  /** `keys` as Redis stores them, with every secret sealed. */
  text = '';
  private opened: OpenKeyring | undefined;
  /** The first line of the stored value: its version and a random token. */
  private head = '';
  private readonly reading = new Coalesced(() => this.read());

  constructor(
    private readonly link: Link,
    readonly masterKeyFile: MasterKeyFile,
  ) {
    super();
  }

  get keys(): OpenKeyring {
    if (!this.opened) throw new Error('The keyring has not been opened');
    return this.opened;
  }

  get version(): number {
    return this.keys.version;
  }

  /** Loads the keyring, or makes the first one. Throws `SetupError`. */
  async open(): Promise<void> {
    await this.refresh();
    if (this.opened) return;
    const master = await this.masterKeyFile.ensure();
    const draft = new KeyringDraft(master, [], FIRST_POLICY, [], new Date().toISOString());
    for (const type of ['signing', 'vrf', 'sealing'] as const) draft.rotate(type);
    await this.swap(0, draft);
    await this.refresh();
  }

  /** Afterwards `keys` holds every change that was acknowledged before the call. */
  refresh(): Promise<void> {
    return this.reading.run();
  }

  /** `edit` runs again if another gateway changed the keyring first. A draft left as it was is not stored. */
  async change<Result>(edit: (draft: KeyringDraft) => Result): Promise<Result> {
    for (;;) {
      await this.refresh();
      const { version, master, held, policy, statements } = this.keys;
      const draft = new KeyringDraft(master, held, policy, statements, new Date().toISOString());
      const result = edit(draft);
      if (draft.keys === held && draft.policy === policy) return result;
      if (await this.swap(version, draft)) {
        await this.refresh();
        return result;
      }
    }
  }

  private async swap(version: number, draft: KeyringDraft): Promise<boolean> {
    const { master, keys, policy } = draft;
    const stored: StoredKeyring = { format: STORE_FORMAT, master: master.id, keys, policy };
    const swapped = await this.link.run<number>(swapKeyring, 0, (call) => ({
      keyring: call.key(HOUSE.keyring),
      meta: call.key(HOUSE.meta),
      statements: call.key(HOUSE.keyStatements),
      outbox: call.key(HOUSE.outbox),
      version,
      text: call.text(`${version + 1}-${randomHex(6)}\n${JSON.stringify(stored)}`),
      notes: draft.notes.map((note) => call.text(note)),
    }));
    return swapped === 1;
  }

  private async read(unopenedHead?: string): Promise<void> {
    const found = await this.link.run<1 | null | [string, Note[]]>(readKeyring, 0, (call) => ({
      keyring: call.key(HOUSE.keyring),
      statements: call.key(HOUSE.keyStatements),
      head: this.head,
    }));
    if (found === null && this.opened) throw new SetupError('the keyring has vanished from Redis');
    if (found === 1 || found === null) return;
    const [head = '', json = ''] = found[0].split('\n');
    const stored = JSON.parse(json) as StoredKeyring;
    assertKnownFormat({ text: found[0] });
    const master =
      this.opened?.master.id === stored.master
        ? this.opened.master
        : (await this.masterKeyFile.read()).find(({ id }) => id === stored.master);
    if (!master) {
      // A rotation may have resealed the keyring and dropped this key between the two reads.
      if (head !== unopenedHead) return this.read(head);
      this.isLockedOut = true;
      throw new SetupError(
        `wrong master key: the keys in Redis are sealed under ${stored.master}, which ${this.masterKeyFile.path} does not hold`,
      );
    }
    this.head = head;
    this.text = found[0];
    this.isLockedOut = false;
    this.opened = new OpenKeyring(parseInt(head, 10), master, stored.keys, stored.policy, found[1]);
    this.emit('changed');
  }
}
