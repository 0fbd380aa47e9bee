import { describe, expect, test } from '@jest/globals';
import { bls12_381 } from '@noble/curves/bls12-381.js';
import { numberToBytesBE } from '@noble/curves/utils.js';
import fc from 'fast-check';
import { checkRecord, type Trust } from '#audit/check-record';
import { explainRound } from '#audit/explain';
import { findConflict, roundLink, RoundSelection, TableChains } from '#audit/table-chain';
import { trustedBeacons } from '#audit/trusted-beacons';
import { cardName } from '#dealer/card';
import { PRESETS } from '#games/blackjack/rules';
import { sha256, sha256Hex } from '#primitives';
import { noteText } from '#protocol/note';
import { House, type RoundPlan } from './kit/house.js';

const { shortSignatures } = bls12_381;
const chainKey = new Uint8Array(32).fill(7);
const chain = {
  hash: sha256Hex('test chain'),
  publicKey: shortSignatures.getPublicKey(chainKey).toHex(true),
  periodSeconds: 3,
  genesisSeconds: 0,
};
const checkBeacon = trustedBeacons([chain]);

function beaconOf(round: number, key = chainKey) {
  const message = shortSignatures.hash(sha256(numberToBytesBE(round, 8)));
  return { chain: chain.hash, round, signature: shortSignatures.sign(message, key).toHex(true) };
}

const beacon = beaconOf(5);
const other = sha256Hex('other');
const stand = (legal: string[]) => (legal.includes('stand') ? 'stand' : 'decline');

function check(plan: RoundPlan, house = new House(), trust: Trust = {}) {
  return checkRecord(house.play(plan), { keys: house.keyChain(), checkBeacon, ...trust });
}

const codesOf = (report: { problems: { code: string }[] }) => report.problems.map(({ code }) => code);
const linkOf = (house: House, plan: RoundPlan = {}) => roundLink(check(plan, house).round!);

describe('an honest house', () => {
  test('passes with any game, scheme, seats, withheld seats and timeouts, and every step is explained', () => {
    const plans = fc.record({
      game: fc.constantFrom('blackjack' as const, 'mines' as const),
      scheme: fc.constantFrom(
        'seed-hash' as const,
        'seed-hash' as const,
        'seed-hash' as const,
        'vrf' as const,
      ),
      seats: fc.integer({ min: 1, max: 5 }),
      withheld: fc.subarray([0, 1, 2]),
      idle: fc.subarray([0, 3]),
      beacon: fc.constantFrom(undefined, undefined, beacon),
    });
    const presets = fc.constantFrom(...Object.values(PRESETS));
    const house = new House();
    const property = fc.property(plans, presets, (plan, preset) => {
      const { problems, round } = check({ ...plan, rules: plan.game === 'mines' ? {} : preset }, house);
      expect(problems).toEqual([]);
      const withheld = plan.beacon ? [] : plan.withheld.filter((seat) => seat < plan.seats);
      expect(round!.withheldSeats).toEqual(withheld);
      const explanation = explainRound(round!);
      const { outcome } = round!.ending as { outcome: any };
      expect(explanation === undefined).toBe(withheld.length === plan.seats);
      if (explanation?.game === 'mines') {
        const boards = explanation.boards.map(({ seat, mines }) => ({
          seat,
          mines: mines.map(({ tile }) => tile),
        }));
        expect(boards).toEqual(outcome.boards);
      } else if (explanation) {
        const dealtTo = (to: unknown) =>
          explanation.cards.filter((step) => step.to === to).map(({ card }) => card);
        expect(dealtTo('dealer')).toEqual(outcome.dealer);
        for (const { seat, hands } of outcome.seats)
          expect(dealtTo(seat).sort()).toEqual(hands.flat().sort());
        for (const { card, block, offset, draw } of explanation.cards) {
          const bytes = Buffer.from(explanation.blocks[block]!, 'hex');
          expect(preset.decks > 4 ? bytes.readUInt16BE(offset) % 512 : bytes[offset]).toBe(draw);
          expect(cardName(draw)).toBe(card);
        }
      }
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test.each(['seed-hash', 'vrf'] as const)('may cancel an unlocked %s round', (scheme) => {
    expect(check({ scheme, cancel: 'table-closed' }).problems).toEqual([]);
  });

  test('keeps valid records after it revokes their key, and may cut a round short for that', () => {
    const house = new House();
    const old = house.vrfKey;
    const record = house.play({ scheme: 'vrf', idle: [0, 1], result: (r) => (r.cutShort = 'key-revoked') });
    house.rotateVrfKey();
    house.announce('revocation', old);
    expect(checkRecord(record, { keys: house.keyChain() }).problems).toEqual([]);
  });
});

describe('one record shows', () => {
  const lies: [string, string, RoundPlan][] = [
    ['a swapped server seed', 'server-seed', { result: (r) => (r.serverSeed = other) }],
    [
      'a swapped seed in a cancellation',
      'server-seed',
      { cancel: 'restored', result: (r) => (r.serverSeed = other) },
    ],
    ['a server seed kept back', 'malformed', { result: (r) => delete r.serverSeed }],
    ['a swapped card', 'outcome', { result: (r) => r.outcome.dealer.reverse() }],
    ['an extra card', 'outcome', { result: (r) => r.outcome.seats[0].hands[0].push('2s') }],
    ['a moved mine', 'outcome', { game: 'mines', result: (r) => r.outcome.boards[1].mines[0]++ }],
    ['a short payout', 'payout', { game: 'mines', idle: [0], result: (r) => (r.payouts[0].payout -= 1) }],
    ['an inflated stake', 'payout', { result: (r) => r.payouts[1].staked++ }],
    ['a payout left out', 'payout', { result: (r) => r.payouts.pop() }],
    ['a withheld bet that is kept', 'payout', { withheld: [0], result: (r) => (r.payouts[0].payout = 0) }],
    [
      'play under other rules',
      'outcome',
      { game: 'mines', idle: [0, 1], commitment: (c) => (c.rules.size = 36) },
    ],
    ['rules left to defaults', 'rules', { commitment: (c) => delete c.rules.blackjackPays }],
    ['an unknown rule', 'rules', { commitment: (c) => (c.rules.dealerWinsTies = true) }],
    ['an unknown game', 'rules', { commitment: (c) => (c.game = 'constructor') }],
    ['too many seats for the shoe', 'rules', { commitment: (c) => (c.limits.seats = 40) }],
    ['a bet over the limit', 'bet', { lock: (l) => (l.bets[0].amount = 20_000) }],
    ['a bet that cannot be paid exactly', 'bet', { lock: (l) => (l.bets[0].amount = 105) }],
    ['a seat beyond the table', 'bet', { lock: (l) => (l.bets[1].seat = 7) }],
    ['a bet added after the lock', 'seed', { result: (r) => r.seeds.push('house') }],
    ['seeds reordered after the lock', 'seed', { result: (r) => r.seeds.reverse() }],
    ['a lock out of seat order', 'malformed', { lock: (l) => l.bets.reverse() }],
    ['one player on two seats', 'malformed', { lock: (l) => (l.bets[1].player = l.bets[0].player) }],
    ['a result for another lock', 'link', { result: (r) => (r.lock = other) }],
    ['a lock for another commitment', 'link', { lock: (l) => (l.commitment = other) }],
    ['an altered move', 'move', { choose: stand, result: (r) => (r.moves.at(-1).move = 'insure') }],
    ['a dropped move', 'move', { game: 'mines', result: (r) => r.moves.pop() }],
    [
      'a move after the end',
      'move',
      { result: (r) => r.moves.push({ seat: 0, move: 'stand', timeout: true }) },
    ],
    ['a timeout that picks a tile', 'move', { game: 'mines', result: (r) => (r.moves[0].timeout = true) }],
    [
      'a cash-out before any pick',
      'move',
      { game: 'mines', idle: [0, 1], result: (r) => delete r.moves[0].timeout },
    ],
    ['a seat marked withheld after it played', 'move', { game: 'mines', result: (r) => (r.seeds[0] = null) }],
    [
      "one seat's proof given for another",
      'proof',
      { game: 'mines', scheme: 'vrf', result: (r) => r.proofs.reverse() },
    ],
    ['a proof left out', 'proof', { scheme: 'vrf', result: (r) => r.proofs.pop() }],
    ['a forged beacon', 'beacon', { beacon: beaconOf(5, new Uint8Array(32).fill(8)) }],
    ["another round's beacon", 'beacon', { beacon: { ...beacon, round: 6 } }],
    ['a beacon chain of its own', 'beacon', { beacon: { ...beacon, chain: other } }],
    ['a withheld seat on a beacon table', 'malformed', { beacon, result: (r) => (r.seeds = [null, null]) }],
    ['a revocation that never happened', 'cut-short', { result: (r) => (r.cutShort = 'key-revoked') }],
  ];
  test.each(lies)('%s', (_lie, code, plan) => {
    const { commitment, lock, result, ...honest } = plan;
    if (commitment ?? lock ?? result) expect(check(honest).problems).toEqual([]);
    const report = check(plan);
    expect(report.ok).toBe(false);
    expect(codesOf(report)[0]).toBe(code);
  });

  test('a cancellation after the lock', () => {
    const record = { ...new House().play(), result: new House().play({ cancel: 'table-closed' }).result };
    expect(checkRecord(record).problems).toEqual([
      { code: 'link', message: 'the round was cancelled after its lock' },
    ]);
  });

  test('an unannounced signing key or VRF key', () => {
    const house = new House();
    const keys = house.keyChain();
    house.rotateVrfKey();
    expect(codesOf(check({ scheme: 'vrf' }, house, { keys }))).toEqual(['unknown-key']);
    expect(codesOf(check({}, new House('stranger'), { keys }))).toEqual(['unknown-key']);
  });

  test.each(['commitment', 'lock', 'result'] as const)('a %s signed by someone else', (name) => {
    const record = new House().play();
    const forged = { ...record, [name]: new House('stranger').signer.sign(noteText(record[name]!)) };
    expect(codesOf(checkRecord(forged))).toEqual(['signature']);
  });

  test('nothing good about a beacon that it cannot check', () => {
    expect(codesOf(check({ beacon }, new House(), { checkBeacon: undefined }))).toEqual(['beacon']);
  });
});

describe.each([
  ['a whole log', () => new TableChains()],
  ['a selection', () => new RoundSelection()],
])('%s shows', (_kind, create) => {
  function codesFor(...links: ReturnType<typeof linkOf>[]) {
    const rounds = create();
    return links.flatMap((link) => rounds.add(link)?.code ?? []);
  }

  test('nothing wrong with interleaved tables and cancelled rounds', () => {
    const house = new House();
    const plans: RoundPlan[] = [{}, { game: 'mines' }, { cancel: 'restored' }, { game: 'mines' }, {}];
    expect(codesFor(...plans.map((plan) => linkOf(house, plan)))).toEqual([]);
  });

  test.each<[string, RoundPlan]>([
    ['two-commitments', { commitment: (c) => (c.limits.maxBet = 500) }],
    ['two-locks', { seats: 3 }],
    ['two-results', { withheld: [0] }],
    ['two-results', { cancel: 'table-closed' }],
  ])('%s for one round', (code, plan) => {
    expect(codesFor(linkOf(new House()), linkOf(new House(), plan))).toEqual([code]);
  });

  test('a rewritten round', () => {
    const house = new House();
    house.play();
    expect(codesFor(linkOf(new House(), { withheld: [1] }), linkOf(house))).toEqual(['broken-chain']);
  });

  test('a lock that names a beacon which the round before had published', () => {
    const house = new House();
    const plans = [{ beacon: beaconOf(4) }, { beacon }, { beacon }];
    expect(codesFor(...plans.map((plan) => linkOf(house, plan)))).toEqual(['late-lock']);
  });
});

test('a log must hold every round once and in order; a selection need not', () => {
  const house = new House();
  const links = [0, 1, 2, 3].map(() => linkOf(house));
  const given = [links[1]!, links[3]!, links[3]!, links[2]!];
  const [log, selection] = [new TableChains(), new RoundSelection()];
  expect(given.map((link) => log.add(link)?.message)).toEqual([
    'table blackjack lacks round 1',
    'table blackjack lacks round 3',
    'round 4 of table blackjack is out of turn',
    'round 3 of table blackjack is out of turn',
  ]);
  expect(given.flatMap((link) => selection.add(link) ?? [])).toEqual([]);
});

test("a player's lock exposes a round that the log calls cancelled", () => {
  const receipts = { ...linkOf(new House()), hash: undefined };
  expect(findConflict(linkOf(new House()), receipts)).toBeUndefined();
  expect(findConflict(linkOf(new House(), { cancel: 'restored' }), receipts)?.code).toBe('two-results');
});
