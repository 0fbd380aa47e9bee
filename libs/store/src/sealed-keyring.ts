import type { Note } from '#protocol/statements';
import type { StoredKeyring } from './keyring-draft.js';
import { HOUSE, STORE_FORMAT } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';
import { SetupError } from './setup-error.js';

const readKeyring = loadScript('read-keyring');

/** A restore raises the keyring's version by this much, so whatever a gateway holds from before it is known to be old. */
export const VERSIONS_SKIPPED = 1_000;

/** The keyring as it is stored, which takes no master key to read. */
export interface SealedKeyring {
  /** Its version and a random token, then a line of JSON. */
  readonly text: string;
  readonly statements: readonly Note[];
}

export async function readSealedKeyring(link: Link): Promise<SealedKeyring | undefined> {
  const found = await link.run<null | [string, Note[]]>(readKeyring, 0, (call) => ({
    keyring: call.key(HOUSE.keyring),
    statements: call.key(HOUSE.keyStatements),
    head: '',
  }));
  return found === null ? undefined : { text: found[0], statements: found[1] };
}

export const versionOf = ({ text }: Pick<SealedKeyring, 'text'>): number => parseInt(text, 10);

export const contentOf = ({ text }: Pick<SealedKeyring, 'text'>): string =>
  text.slice(text.indexOf('\n') + 1);

/** The keyring names the format of all that is stored with it. Throws `SetupError` for a newer one. */
export function assertKnownFormat(keyring: Pick<SealedKeyring, 'text'>): void {
  const { format } = JSON.parse(contentOf(keyring)) as StoredKeyring;
  if (format > STORE_FORMAT) {
    throw new SetupError(`the stored data is of format ${format}; this Cutcard reads up to ${STORE_FORMAT}`);
  }
}

/** The id of the master key that opens it. */
export function masterIdOf(keyring: SealedKeyring): string {
  return (JSON.parse(contentOf(keyring)) as StoredKeyring).master;
}

/** The history's keyring, unless the other is a later one that goes on from it. */
export function laterKeyring(other: SealedKeyring, inHistory: SealedKeyring | undefined): SealedKeyring {
  if (!inHistory) return other;
  const goesOn = inHistory.statements.every((note, index) => note === other.statements[index]);
  return goesOn && versionOf(other) > versionOf(inHistory) ? other : inHistory;
}
