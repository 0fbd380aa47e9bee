import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { FairnessError } from '#client/errors';
import type { Table } from '#client/table';
import { sha256Hex } from '#primitives';
import { statementHash } from '#protocol/note';
import type { TablePlan } from './kit/backstage.js';
import { forgeBeacon } from './kit/beacon.js';
import { House } from './kit/house.js';
import { WRONG_PAYOUT, type Lie, type Resign } from './kit/lying-proxy.js';
import { playRound } from './kit/players.js';
import { MINES, ProxiedService } from './kit/proxied-service.js';

const OTHER = sha256Hex('other');

const stage = new ProxiedService();
beforeAll(() => stage.start());
afterAll(() => stage.stop());

const on = (type: string, edit: (event: any, resign: Resign) => unknown): Lie => ({
  event: (event, resign) => event.type === type && edit(event, resign),
});
const inResult = (edit: (result: any) => void) =>
  on('settled', (event, resign) => (event.result = resign(event.result, edit)));
const inLock = (edit: (lock: any) => void) =>
  on('locked', (event, resign) => (event.lock = resign(event.lock, edit)));
const become = (event: any, other: object) => Object.assign(event, other);
const stranger = { seat: 2, player: 'house', amount: 100, options: { mines: 1 }, seedHash: OTHER };

/** Shows one lock, and settles on that same one. */
function lockedAs(edit: (lock: any) => void, settle: (result: any) => void = () => undefined): Lie {
  let lock: string;
  return {
    event(event, resign) {
      if (event.type === 'locked') lock = event.lock = resign(event.lock, edit);
      if (event.type !== 'settled') return;
      event.result = resign(event.result, (result) => {
        result.lock = statementHash(lock);
        settle(result);
      });
    },
  };
}

/** Tells the player that it has the seed, or does not, and keeps it from the table. */
const losingSeed = (reply: object): Lie => ({ command: (name) => (name === 'reveal' ? reply : undefined) });

type Case = [string, string, RegExp, (table: Table) => Lie, TablePlan?];

const LIES: Case[] = [
  ['a swapped server seed', 'failed', /server seed/, () => inResult((result) => (result.serverSeed = OTHER))],
  ['a swapped card', 'failed', /outcome/, () => inResult(({ outcome }) => outcome.dealer.push('As')), {}],
  [
    'a swapped proof',
    'failed',
    /proof 1/,
    () => inResult(({ proofs }) => (proofs[0] = `${proofs[0].slice(0, 98)}${OTHER}`)),
    { ...MINES, scheme: 'vrf' },
  ],
  ['a wrong payout', 'failed', /settled wrongly/, () => WRONG_PAYOUT],
  [
    'a credit that is not the payout',
    'failed',
    /payout is/,
    () => on('settled', ({ payouts }) => payouts[0]--),
  ],
  ['a credit left out', 'failed', /payout is/, () => on('settled', (event) => (event.payouts = []))],
  [
    'a move that is charged for',
    'failed',
    /staked is 1[0-9]+/,
    () => on('moved', (event) => (event.cost = 7)),
  ],
  [
    'a card shown that the result does not hold',
    'failed',
    /differs from what was shown/,
    () =>
      on('dealt', ({ play }) => {
        const dealt = play.find(({ type }: any) => type === 'card');
        dealt.card = dealt.card.replace(/.$/, dealt.card.endsWith('s') ? 'h' : 's');
      }),
    {},
  ],
  [
    'rules changed after the bet',
    'failed',
    /play\.rules\.maxPayout/,
    ({ view: { config } }) =>
      on('revealed', (event) =>
        become(event, { type: 'changed', config: { ...config, rules: { size: 25, maxPayout: 999 } } }),
      ),
  ],
  ['a bet added after the lock', 'failed', /another lock/, () => inLock(({ bets }) => bets.push(stranger))],
  [
    'a bet added to the lock and the result alike',
    'failed',
    /differs from what was shown: bets/,
    () =>
      lockedAs(
        ({ bets }) => bets.push(stranger),
        ({ seeds, payouts }) => [seeds.push(null), payouts.push({ seat: 2, staked: 100, payout: 100 })],
      ),
  ],
  [
    'a seat moved in the lock and the result alike',
    'failed',
    /differs from what was shown/,
    () =>
      lockedAs(
        ({ bets }) => (bets[0].seat = 1),
        ({ moves, payouts, outcome }) =>
          [...moves, ...payouts, ...outcome.boards].map((one) => (one.seat = 1)),
      ),
  ],
  [
    'a second lock',
    'failed',
    /two different locks/,
    (table) =>
      on('revealed', (event, resign) =>
        become(event, {
          type: 'locked',
          lock: resign(table.view.round!.lock!, ({ bets }) => bets.push(stranger)),
        }),
      ),
  ],
  [
    'a cancellation after the lock',
    'failed',
    /cancelled after its lock/,
    (table) =>
      on('settled', (event, resign) => {
        const commitment = table.view.round!.commitmentHash;
        const result = resign(event.result, (ending) => {
          for (const name of ['lock', 'seeds', 'moves', 'outcome', 'payouts']) ending[name] = undefined;
          become(ending, { type: 'cancellation', commitment, reason: 'store-restarted' });
        });
        become(event, { type: 'cancelled', result });
      }),
  ],
  [
    'a locked round that gives way to the next',
    'failed',
    /replaced before it had ended/,
    () => on('settled', (event) => become(event, { type: 'dealing' })),
  ],
  [
    'an altered move',
    'failed',
    /your moves as pick:7.*you sent pick:0/,
    () => ({
      command(name, message) {
        if (name === 'act' && message.move === 'pick:0') message.move = 'pick:7';
        return undefined;
      },
    }),
  ],
  [
    'an acknowledged seed marked withheld',
    'failed',
    /yet is marked as withheld/,
    () => losingSeed({ ok: true }),
  ],
  [
    'a seed that is never taken',
    'degraded',
    /never acknowledged/,
    () => losingSeed({ ok: false, code: 'limit.rate', message: '' }),
  ],
  [
    'a move that is never taken',
    'degraded',
    /pick:0 was sent but never taken/,
    () => ({
      command: (name) => (name === 'act' ? { ok: false, code: 'move.illegal', message: '' } : undefined),
    }),
    { ...MINES, clocks: { moveMs: 2_500 } },
  ],
];

async function expectCaught([, status, reason, lie, plan]: Case) {
  const { proxy, table } = await stage.seat(plan);
  proxy.lie = lie(table);
  const verdict = await playRound(table);
  expect([verdict.status, verdict.reasons.join('; ')]).toEqual([status, expect.stringMatching(reason)]);
  if (status === 'failed') await expect(playRound(table)).rejects.toThrow(FairnessError);
}

test.concurrent.each(LIES.map((one) => [one[0], one[1], one] as const))('%s is %s', (_, __, one) =>
  expectCaught(one),
);

// Not concurrent: the judge loads BLS on demand, which Jest refuses once a neighbouring test has ended.
test('a forged beacon is failed, and a lock sent after its beacon is degraded', async () => {
  const plan = { ...MINES, chain: stage.beacon.chain.hash };
  const forged = inResult((result) => (result.beaconSignature = forgeBeacon(1)));
  await Promise.all([
    expectCaught(['', 'failed', /not the chain's signature/, () => forged, plan]),
    expectCaught(['', 'degraded', /after its beacon was due/, () => on('locked', () => sleep(3_600)), plan]),
  ]);
});

test.concurrent.each<[string, Lie]>([
  ['lacks the bet', inLock((lock) => (lock.bets = [stranger]))],
  ['raises the bet', inLock(({ bets }) => (bets[0].amount = 200))],
  ['changes its options', inLock(({ bets }) => (bets[0].options.mines = 24))],
  ['changes its seed hash', inLock(({ bets }) => (bets[0].seedHash = OTHER))],
  ['names the player twice', inLock(({ bets }) => bets.push({ ...bets[0], seat: 1 }))],
  ['is of another commitment', inLock((lock) => (lock.commitment = OTHER))],
  [
    'is signed by another key',
    on('locked', (e) => (e.lock = new House().signer.sign(`${e.lock.split('\n')[0]}\n`))),
  ],
])('the seed stays secret when the lock %s', async (_, lie) => {
  const { proxy, table } = await stage.seat();
  proxy.lie = lie;
  expect((await playRound(table)).status).toBe('failed');
  expect(proxy.commands.map(({ name }) => name)).not.toContain('reveal');
});

const inCommitment = (edit: (commitment: any) => void) =>
  on('committed', (event, resign) => {
    event.commitment = resign(event.commitment, edit);
    event.hash = statementHash(event.commitment);
  });

test.concurrent.each<[string, RegExp, Lie]>([
  ['other rules than the table shows', /other terms/, inCommitment(({ rules }) => (rules.size = 16))],
  ['an unannounced signing key', /never announced/, inCommitment((made) => (made.signingKey = OTHER))],
  ['an unannounced VRF key', /never announced/, inCommitment((made) => (made.vrfKey = new House().vrfKey))],
  ['a dropped round', /round 3 was opened after round 1/, on('committed', (event) => event.round++)],
  ['a round played again', /round 1 was opened after round 1/, on('committed', (event) => event.round--)],
])('no bet is made on %s', async (_, reason, lie) => {
  const { proxy, table } = await stage.seat({ ...MINES, scheme: 'vrf' });
  proxy.lie = lie;
  expect((await playRound(table)).status).toBe('verified');
  await expect(playRound(table)).rejects.toMatchObject({
    name: 'FairnessError',
    message: expect.stringMatching(reason),
  });
  expect(proxy.commands.filter(({ name }) => name === 'bet')).toHaveLength(1);
});
