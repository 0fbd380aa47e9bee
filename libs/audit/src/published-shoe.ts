import { cardName, CARDS_PER_DECK } from '#dealer/card';
import { MAX_DECKS, Shoe } from '#dealer/shoe';
import { sha256Hex } from '#primitives';
import { InputError, type FieldName } from './input-error.js';
import { bareHex, pastedHex, pastedInteger, unwrapped } from './pasted.js';

/** A bet under the published seed-hash scheme, as pasted. */
export interface ShoeValues {
  readonly serverSeed: string;
  readonly clientSeed: string;
  readonly nonce?: string;
  readonly commitment?: string;
  readonly decks: string;
  readonly cards: string;
}

export interface ShoeCheck {
  readonly ok: boolean;
  readonly cards: readonly string[];
  readonly cardNumbers: readonly number[];
  readonly decks: number;
  readonly serverSeed: string;
  /** With the nonce appended. */
  readonly clientSeed: string;
  readonly serverSeedHash: string;
  readonly commitment: string | null;
  readonly problems: readonly string[];
  readonly notes: readonly string[];
}

export const OPENING_DEAL = ['player', 'player', 'dealer, face up', 'dealer, hole card'];

const LINE_BREAKS = /[\r\n]/g;

/** Seeds are hashed as text, so unless one is 64 hex digits, only a commitment can show what was meant. */
function readServerSeed(pasted: string, commitment: string | null, name: FieldName): string {
  const seed = unwrapped(pasted);
  if (seed === '') throw new InputError(`${name('server-seed')} is empty`);
  const hex = bareHex(pasted);
  const spellings = [seed, pasted, pasted.trim(), seed.replace(/\s/g, ''), hex, hex.toLowerCase()];
  const likeliest = /^[0-9a-f]{64}$/i.test(hex) ? hex : seed;
  return spellings.find((spelling) => sha256Hex(spelling) === commitment) ?? likeliest;
}

/** A player may choose any text, and no commitment covers it, so a likely slip can only be pointed out. */
function clientSeedDoubts(pasted: string): string[] {
  const seed = pasted.trim();
  if (seed === '') return ['the client seed is blank. If your bet had one, these are not its cards.'];
  return [
    seed !== pasted && 'white space around the client seed was left out.',
    seed !== unwrapped(seed) &&
      'the client seed has quotes or invisible characters, which were kept and change the cards.',
    seed.match(LINE_BREAKS) !== null &&
      'the client seed has a line break, which was kept and changes the cards.',
  ].filter((doubt) => doubt !== false);
}

/** Throws `InputError`. */
export function checkShoe(values: ShoeValues, name: FieldName): ShoeCheck {
  const decks = pastedInteger(name('decks'), values.decks, 1, MAX_DECKS);
  const count = pastedInteger(name('cards'), values.cards, 1, decks * CARDS_PER_DECK);
  const commitment =
    values.commitment === undefined ? null : pastedHex(name('commitment'), values.commitment, 32);
  const serverSeed = readServerSeed(values.serverSeed, commitment, name);
  const clientSeed = values.clientSeed.trim() + unwrapped((values.nonce ?? '').replace(LINE_BREAKS, ''));
  const serverSeedHash = sha256Hex(serverSeed);

  const problems: string[] = [];
  if (commitment !== null && commitment !== serverSeedHash) {
    problems.push(
      'the SHA-256 of the server seed is not the commitment, so the house did not commit to this seed.',
    );
  }
  const notes: string[] = [];
  if (commitment === serverSeed) {
    notes.push(`${name('server-seed')} is the commitment itself. The seed is shown only after the round.`);
  }
  if (commitment === null && /^[0-9A-F]{64}$/.test(serverSeed) && /[A-F]/.test(serverSeed)) {
    notes.push(
      `a seed is hashed as text, and Cutcard's are in lower case. Add ${name('commitment')} to settle the case.`,
    );
  }
  if (commitment !== serverSeedHash && serverSeed !== values.serverSeed.trim()) {
    notes.push('quotes, white space, invisible characters or a 0x were left out of the server seed.');
  }
  if (commitment !== serverSeedHash && serverSeed.match(LINE_BREAKS)) {
    notes.push('the server seed has a line break, which was kept and changes the cards.');
  }
  notes.push(...clientSeedDoubts(values.clientSeed));

  const shoe = new Shoe(serverSeed, clientSeed, decks);
  const cardNumbers = Array.from({ length: count }, (_, position) => shoe.card(position));
  return {
    ok: problems.length === 0,
    cards: cardNumbers.map(cardName),
    cardNumbers,
    decks,
    serverSeed,
    clientSeed,
    serverSeedHash,
    commitment,
    problems,
    notes,
  };
}
