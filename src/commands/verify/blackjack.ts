import { bytesToHex } from '@noble/hashes/utils.js';
import type { Command } from 'commander';
import { cardName, CARDS_PER_DECK } from '#dealer/card';
import { bytesPerDraw, MAX_DECKS, readDraw, Shoe, shoeBlock } from '#dealer/shoe';
import { sha256Hex } from '#primitives';
import { report, UsageError, type OutputOptions } from '../../outcome.js';
import { pastedHex, pastedInteger } from './pasted.js';
import { row, verdict } from './working.js';

interface BlackjackOptions extends OutputOptions {
  readonly serverSeed: string;
  readonly clientSeed: string;
  readonly nonce?: string;
  readonly commitment?: string;
  readonly decks: string;
  readonly cards: string;
}

interface BlackjackOutcome {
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

const OPENING_DEAL = ['player', 'player', 'dealer, face up', 'dealer, hole card'];

/** Seeds are hashed as text, so only a commitment can show that another spelling was meant. */
function readServerSeed(pasted: string, commitment: string | null): string {
  const seed = pasted.trim();
  if (seed === '') throw new UsageError('--server-seed is empty');
  const spellings = [seed, pasted, seed.replace(/\s/g, '').toLowerCase()];
  return spellings.find((spelling) => sha256Hex(spelling) === commitment) ?? seed;
}

function checkBlackjack(options: BlackjackOptions): BlackjackOutcome {
  const decks = pastedInteger('--decks', options.decks, 1, MAX_DECKS);
  const count = pastedInteger('--cards', options.cards, 1, decks * CARDS_PER_DECK);
  const commitment =
    options.commitment === undefined ? null : pastedHex('--commitment', options.commitment, 32);
  const serverSeed = readServerSeed(options.serverSeed, commitment);
  const clientSeed = options.clientSeed.trim() + (options.nonce ?? '').trim();
  const serverSeedHash = sha256Hex(serverSeed);

  const problems: string[] = [];
  if (commitment !== null && commitment !== serverSeedHash) {
    problems.push(
      'the SHA-256 of the server seed is not the commitment, so the house did not commit to this seed.',
    );
  }
  const notes: string[] = [];
  if (commitment === serverSeed) {
    notes.push('--server-seed is the commitment itself. The seed is shown only after the round.');
  }
  if (commitment === null && /^[0-9A-F]{64}$/.test(serverSeed) && /[A-F]/.test(serverSeed)) {
    notes.push(
      "a seed is hashed as text, and Cutcard's are in lower case. Add --commitment to settle the case.",
    );
  }
  if (options.clientSeed !== options.clientSeed.trim()) {
    notes.push('white space around the client seed was left out.');
  }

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

/** Finds each card in the hashes, so that a reader can follow the draws by eye. */
function describeDraws({ serverSeed, clientSeed, decks, cardNumbers }: BlackjackOutcome): string[] {
  const width = bytesPerDraw(decks);
  const lines: string[] = [];
  let found = 0;
  for (let block = 0; found < cardNumbers.length; block++) {
    const bytes = shoeBlock(serverSeed, clientSeed, block);
    const input = `server seed + client seed${block === 0 ? '' : ` + "#${block}"`}`;
    lines.push('', `SHA-512(${input})`, bytesToHex(bytes), '    #  byte   hex  number  card');
    for (let offset = 0; offset < bytes.length; offset += width) {
      const card = readDraw(bytes, offset, width);
      if (card !== cardNumbers[found]) continue;
      const hex = bytesToHex(bytes.subarray(offset, offset + width));
      const cells = [found + 1, offset, hex].map((cell) => String(cell).padStart(5)).join(' ');
      const name = cardName(card).padStart(4);
      lines.push(`${cells} ${String(card).padStart(7)}  ${name}  ${OPENING_DEAL[found] ?? ''}`.trimEnd());
      found++;
    }
  }
  return lines;
}

function describeBlackjack(outcome: BlackjackOutcome): string[] {
  const size = outcome.decks * CARDS_PER_DECK;
  const draw = bytesPerDraw(outcome.decks) === 1 ? 'one byte' : 'the low 9 bits of two bytes';
  return [
    row('Server seed', JSON.stringify(outcome.serverSeed)),
    row('Its SHA-256', outcome.serverSeedHash),
    ...(outcome.commitment === null ? [] : [row('Commitment', outcome.commitment)]),
    row('Client seed', JSON.stringify(outcome.clientSeed)),
    row('Shoe', `${size} cards. A draw is ${draw}; repeats and numbers over ${size - 1} are skipped.`),
    ...describeDraws(outcome),
    '',
    row('Cards', outcome.cards.join(' ')),
    ...outcome.notes.map((note) => row('Note', note)),
    ...verdict(
      outcome.problems,
      outcome.commitment === null
        ? 'These seeds deal these cards. Add --commitment to check that the server seed was fixed before the bet.'
        : 'OK: the server seed matches the commitment, and these seeds deal these cards.',
    ),
  ];
}

export function register(verify: Command): void {
  verify
    .command('blackjack')
    .description('deal the shoe that a server seed and a client seed make, and check the commitment')
    .requiredOption('--server-seed <text>', 'the seed that the house revealed after the round')
    .requiredOption(
      '--client-seed <text>',
      'your seed; at a shared table, all seeds in seat order, joined by ":"',
    )
    .option('--nonce <text>', 'appended to the client seed, for sites that number their bets')
    .option('--commitment <hex>', 'the SHA-256 of the server seed, as shown before the bet')
    .option('--decks <count>', `decks in the shoe, 1 to ${MAX_DECKS}`, '4')
    .option('--cards <count>', 'how many cards to deal', '20')
    .option('--json', 'print one JSON value')
    .addHelpText(
      'after',
      `
Cards are listed in shoe order, as one player gets them. With several seats each draws from its own lane:
"cutcard verify round" follows those. Exit status: 0 fine, 1 the commitment differs, 2 bad usage.

Example:
  cutcard verify blackjack --server-seed house --client-seed player --cards 6 \\
    --commitment ${sha256Hex('house')}`,
    )
    .action((options: BlackjackOptions) => {
      report(options, checkBlackjack(options), describeBlackjack);
    });
}
