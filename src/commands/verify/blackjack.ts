import type { Command } from 'commander';
import { checkShoe, OPENING_DEAL, type ShoeCheck, type ShoeValues } from '#audit/published-shoe';
import { traceShoe } from '#audit/trace';
import { CARDS_PER_DECK } from '#dealer/card';
import { bytesPerDraw, MAX_DECKS } from '#dealer/shoe';
import { sha256Hex } from '#primitives';
import { report, type OutputOptions } from '../../outcome.js';
import { flagOf, row, verdict } from './working.js';

function describeDraws({ serverSeed, clientSeed, decks, cards }: ShoeCheck): string[] {
  const { blocks, draws } = traceShoe(serverSeed, clientSeed, decks, cards.length);
  return blocks.flatMap((hash, block) => [
    '',
    `SHA-512(server seed + client seed${block === 0 ? '' : ` + "#${block}"`})`,
    hash,
    '    #  byte   hex  number  card',
    ...draws
      .filter((step) => step.block === block)
      .map(({ card, position, offset, bytes, draw }) => {
        const cells = [position + 1, offset, bytes].map((cell) => String(cell).padStart(5)).join(' ');
        return `${cells} ${String(draw).padStart(7)}  ${card.padStart(4)}  ${OPENING_DEAL[position] ?? ''}`.trimEnd();
      }),
  ]);
}

function describeBlackjack(outcome: ShoeCheck): string[] {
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
    .action((options: ShoeValues & OutputOptions) => {
      report(options, checkShoe(options, flagOf), describeBlackjack);
    });
}
