import type { CheckedRound } from '#audit/check-record';
import type { RoundsOutcome } from '#audit/check-records';
import { claimOf, doubtsOf } from '#audit/claim';
import { counted } from '#audit/counted';
import type { PlacedProblem } from '#audit/problem';
import { explainRound, type BoardsExplanation, type ShoeExplanation } from '#audit/explain';
import type { BlackjackView } from '#games/blackjack/view';
import type { MinesView } from '#games/mines/view';
import { sha256Hex } from '#primitives';
import { showChips } from '../../chips.js';

const KEY_ADVICE: Record<RoundsOutcome['keysCheckedAgainst'], string> = {
  nothing: 'No key was checked against anything, so anyone could have signed this. Add --key or --keys.',
  key: 'Signing keys were checked against --key. Add --keys to check that VRF keys were announced too.',
  history: 'Keys were checked against the key history, which was taken on trust. Add --key to pin it.',
  'key-and-history': 'Keys were checked against the key history, and that against --key.',
};

function row(label: string, value: string | number): string {
  return `  ${label.padEnd(15)} ${value}`;
}

function hashRow(secret: string, promised: string | undefined, when: string): string {
  const hash = sha256Hex(secret);
  return row('  its SHA-256', `${hash} ${hash === promised ? `as ${when}` : `NOT the ${promised} ${when}`}`);
}

function describeInputs({ commitment, lock, ending, hash }: CheckedRound): string[] {
  const { table, round, game, scheme, entropy } = commitment;
  const lines = [
    `Round ${round} of table ${table}: ${game}, ${scheme}, entropy from ${entropy === 'beacon' ? 'a beacon' : 'the players'}`,
    row('record hash', hash),
    row(
      'rules',
      JSON.stringify(commitment.rules)
        .replace(/[^ -~]/g, '?')
        .slice(0, 400),
    ),
  ];
  if (commitment.vrfKey !== undefined) lines.push(row('VRF key', commitment.vrfKey));
  if (ending.serverSeed !== undefined) {
    lines.push(row('server seed', ending.serverSeed));
    lines.push(hashRow(ending.serverSeed, commitment.serverSeedHash, 'committed'));
  }
  if (ending.type === 'cancellation') return [...lines, row('cancelled', ending.reason)];
  if (ending.beaconSignature !== undefined) {
    lines.push(row('beacon', `round ${lock?.beaconRound} of chain ${commitment.chain}`));
    lines.push(row('  its signature', ending.beaconSignature));
  }
  if (ending.cutShort) lines.push(row('cut short', ending.cutShort));
  for (const [index, { seat, player, amount, seedHash }] of (lock?.bets ?? []).entries()) {
    const seed = ending.seeds?.[index];
    lines.push(row(`seat ${seat}`, `${player} bets ${showChips(amount)}`));
    if (seed === undefined) lines.push(row('  seed hash', seedHash));
    else if (seed === null) lines.push(row('  seed', 'withheld, so the seat does not play'));
    else lines.push(row('  seed', seed), hashRow(seed, seedHash, 'locked'));
  }
  return lines;
}

function describeShoe(shoe: ShoeExplanation, view: BlackjackView): string[] {
  return [
    'Shoe',
    row('serverSeed', shoe.serverSeed),
    row('clientSeed', shoe.clientSeed),
    ...shoe.blocks.map((hash, block) => row(`SHA-512 block ${block}`, hash)),
    ...shoe.cards.map(({ card, to, position, block, offset, draw }) =>
      row(
        `position ${position}`,
        `block ${block} byte ${String(offset).padStart(2)} holds ${String(draw).padStart(3)}: ${card.padStart(3)} to ${to === 'dealer' ? 'the dealer' : `seat ${to}`}`,
      ),
    ),
    '',
    'Hands',
    row('dealer', `${view.dealer.cards.join(' ')} (${view.dealer.total})`),
    ...view.seats.flatMap(({ seat, hands }) =>
      hands.map(({ cards, total, result }) => row(`seat ${seat}`, `${cards.join(' ')} (${total}) ${result}`)),
    ),
  ];
}

function describeBoards({ boards }: BoardsExplanation, view: MinesView): string[] {
  return [
    ...boards.flatMap(({ seat, request, random, mines }) => [
      `Board of seat ${seat}`,
      row('request', request),
      row('random', random),
      ...mines.map(({ bytes, fraction, tilesLeft, position, tile }, mine) =>
        row(
          `mine ${mine}`,
          `${bytes} is ${fraction.toFixed(6)}, position ${position} of ${tilesLeft}: tile ${tile}`,
        ),
      ),
      '',
    ]),
    'Picks',
    ...view.seats.map(({ seat, picks, hit }) =>
      row(
        `seat ${seat}`,
        `${picks.length} safe, then ${hit === null ? 'cashed out' : `the mine on tile ${hit}`}`,
      ),
    ),
  ];
}

function describeWorking(round: CheckedRound): string[] {
  const lines = [...describeInputs(round), ''];
  const explanation = explainRound(round);
  if (!explanation || round.ending.type !== 'result') return lines;
  for (const { request, proof, output } of explanation.vrf) {
    lines.push('VRF', row('request', request), row('valid proof', proof), row('output', output), '');
  }
  const { moves, payouts } = round.ending;
  const movesOf = (seat: number): string =>
    moves
      .filter((move) => move.seat === seat)
      .map(({ move, timeout }) => (timeout ? `${move} (timeout)` : move))
      .join(', ');
  return [
    ...lines,
    ...(explanation.game === 'blackjack'
      ? describeShoe(explanation, round.view as BlackjackView)
      : describeBoards(explanation, round.view as MinesView)),
    '',
    'Moves and payouts, as recorded',
    ...payouts.map(({ seat, staked, payout }) =>
      row(
        `seat ${seat}`,
        `${movesOf(seat) || 'no move'}; staked ${showChips(staked)}, paid ${showChips(payout)}`,
      ),
    ),
    '',
  ];
}

function describeProblem({ line, table, round, code, message }: PlacedProblem): string {
  const place = table === undefined ? '' : `, round ${round} of table ${table}`;
  return `  ${line === undefined ? '' : `line ${line}${place}: `}${message} [${code}]`;
}

export function describeRounds(outcome: RoundsOutcome, shown: CheckedRound | undefined): string[] {
  const lines = shown ? describeWorking(shown) : [];
  lines.push(...outcome.signingKeys.map((key) => `Signing key ${key}`));
  if (outcome.signingKeys.length > 0) lines.push(KEY_ADVICE[outcome.keysCheckedAgainst]);
  if (outcome.cancelledRounds > 0)
    lines.push(`Note: ${counted(outcome.cancelledRounds, 'round')} cancelled before the lock.`);
  lines.push(...doubtsOf(outcome).map((doubt) => `Note: ${doubt}.`));
  if (outcome.ok) return [...lines, `OK: ${claimOf(outcome).claim}.`];
  const rounds = counted(outcome.rounds, 'round');
  const unlisted = outcome.problemCount - outcome.problems.length;
  return [
    ...lines,
    `FAILED: ${counted(outcome.problemCount, 'problem')}${outcome.rounds > 0 ? ` in ${rounds}` : ''}.`,
    ...outcome.problems.map(describeProblem),
    ...(unlisted > 0 ? [`  and ${unlisted} more`] : []),
  ];
}
