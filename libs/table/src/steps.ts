import { beaconDueMs, firstBeaconRoundAfter } from '#dealer/beacon';
import type { SeatPayout } from '#games/game';
import { sha256Hex } from '#primitives';
import { statementHash } from '#protocol/note';
import { STATEMENT_VERSION as version, type CancelReason } from '#protocol/statements';
import type { LeaveReason, Seat } from '#protocol/table-view';
import { currentDeal, disclose, keepSealed, seedsOf, takeDeal, type DealInputs } from './deal.js';
import type { Draft } from './draft.js';
import { liveBetAt } from './view.js';

/** With quicknet's 3 s period the beacon is then due 2.5 to 5.5 s on, which leaves time to publish the lock. */
const BEACON_LEAD_MS = 2_500;

/** How long the gateway that began a deal has it to itself, before any other may finish it. */
export const DEAL_GRACE_MS = 1_000;

export function commit(draft: Draft): void {
  const { view, context } = draft;
  const { game, rules, seats, minBet, maxBet, scheme, entropy, chain } = view.config;
  const { signing, sealing, vrf } = context.keys.current;
  const round = (view.previous?.number ?? 0) + 1;
  const serverSeed = scheme === 'seed-hash' ? context.randomHex(32) : undefined;
  const keys = serverSeed === undefined ? { signing, sealing, vrf } : { signing, sealing };
  keepSealed(draft, { keys, process: context.process }, round, serverSeed);
  const commitment = draft.sign({
    type: 'commitment',
    version,
    table: view.id,
    round,
    game,
    rules,
    limits: { seats, minBet, maxBet },
    scheme,
    entropy,
    chain,
    salt: context.randomHex(16),
    previous: view.previous && statementHash(view.previous.record.result),
    signingKey: signing,
    ...(serverSeed === undefined ? { vrfKey: vrf } : { serverSeedHash: sha256Hex(serverSeed) }),
  });
  draft.emit({ type: 'committed', round, commitment, hash: statementHash(commitment) });
}

export function lock(draft: Draft): void {
  const { round, context, view } = draft;
  const chain = view.config.chain === undefined ? undefined : context.beaconChain(view.config.chain);
  const beaconRound = chain && firstBeaconRoundAfter(chain, context.unixMs + BEACON_LEAD_MS);
  const waitMs =
    chain && beaconRound
      ? beaconDueMs(chain, beaconRound) - context.unixMs + DEAL_GRACE_MS
      : view.config.clocks.revealMs;
  const note = draft.sign({
    type: 'lock',
    version,
    commitment: round.commitmentHash,
    bets: round.bets.map(({ seat, player, amount, options, seedHash }) => ({
      seat,
      player,
      amount,
      options,
      seedHash,
    })),
    beaconRound,
  });
  draft.emit({ type: 'locked', lock: note, deadline: context.now + waitMs });
}

export function withholdUnrevealed(draft: Draft): void {
  for (const { seat, seed, withheld } of draft.round.bets) {
    if (seed !== undefined || withheld) continue;
    draft.emit({ type: 'withheld', seat });
    const taken = draft.view.seats.find((other) => other.seat === seat);
    if (taken) standUp(draft, taken, 'withheld');
  }
}

export function deal(draft: Draft, inputs: DealInputs): void {
  const { game, view, round, context } = draft;
  const hidden = takeDeal(draft, inputs);
  const inPlay = round.bets.filter((bet) => !bet.withheld);
  draft.emit({
    type: 'dealt',
    beaconSignature: inputs.beaconSignature,
    play: game.start(game.open(view.config.rules, inPlay), hidden),
    moveDeadline: context.now + view.config.clocks.moveMs,
  });
}

/** Makes a move that is known to be allowed, and returns its event's number. */
export function move(draft: Draft, seat: number, chosen: string, timeout?: true): number {
  const { game, round, view, context } = draft;
  return draft.emit({
    type: 'moved',
    seat,
    move: chosen,
    timeout,
    cost: timeout ? 0 : game.cost(round.play, seat, chosen),
    play: game.play(game.clone(round.play), currentDeal(draft), seat, chosen),
    moveDeadline: context.now + view.config.clocks.moveMs,
  });
}

export function timeOut(draft: Draft, seat: number): void {
  move(draft, seat, draft.game.timeoutMove(draft.round.play, seat), true);
}

export function settle(draft: Draft): void {
  const { game, round, view, context } = draft;
  const dealt = round.play !== undefined;
  const played = dealt ? game.payouts(round.play) : [];
  const payouts = round.bets.map(
    ({ seat, amount }): SeatPayout =>
      played.find((paid) => paid.seat === seat) ?? { seat, staked: amount, payout: amount },
  );
  const result = draft.sign({
    type: 'result',
    version,
    lock: statementHash(round.lock ?? ''),
    seeds: view.config.entropy === 'players' ? seedsOf(round) : undefined,
    beaconSignature: round.beaconSignature,
    ...disclose(draft),
    moves: round.moves,
    outcome: dealt ? game.outcome(round.play, currentDeal(draft)) : null,
    payouts,
    cutShort: round.cutShort,
  });
  draft.emit({
    type: 'settled',
    result,
    payouts: payouts.map(({ payout }) => payout),
    idleDeadline: context.now + view.config.clocks.idleMs,
  });
  fileRecord(draft);
}

export function cancel(draft: Draft, reason: CancelReason): void {
  const disclosure = disclose(draft);
  const result = draft.sign({
    type: 'cancellation',
    version,
    commitment: draft.round.commitmentHash,
    reason,
    serverSeed: 'serverSeed' in disclosure ? disclosure.serverSeed : undefined,
  });
  draft.emit({ type: 'cancelled', result, reason });
  fileRecord(draft);
}

/** Frees a seat that has no locked bet, and sends its chips back to the wallet. Returns the event's number. */
export function standUp(draft: Draft, { seat, player, stack }: Seat, reason: LeaveReason): number {
  draft.cashOuts.push({ player, amount: stack + (liveBetAt(draft.view.round, seat)?.staked ?? 0) });
  return draft.emit({ type: 'left', seat, reason });
}

function fileRecord(draft: Draft): void {
  if (draft.view.previous) draft.records.push(draft.view.previous.record);
}
