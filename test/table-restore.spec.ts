import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { checkRecord } from '#audit/check-record';
import { QUICKNET } from '#dealer/beacon';
import { FIRST_POLICY } from '#store/keyring-draft';
import { OpenKeyring } from '#store/open-keyring';
import { randomHex } from '#store/random';
import { adopt, endRound, followsOn } from '#table/restore';
import { chipsHeld } from '#table/state';
import { PaperTable, tableConfig, vrf } from './kit/table.js';

const PLAYERS = ['ann', 'bob', 'cyd'];

const plans = fc.record({
  game: fc.constantFrom('blackjack', 'mines'),
  scheme: fc.constantFrom('seed-hash' as const, 'vrf' as const),
  steps: fc.nat(2 * PLAYERS.length),
  seed: fc.string(),
});

test('wherever a restore finds a round, it ends with no choice made, and the table goes on from its record', () => {
  const check = fc.property(plans, ({ game, scheme, steps, seed }) => {
    const table = new PaperTable(tableConfig({ game, scheme }), seed);
    for (const player of PLAYERS) table.sit(player);
    const bets = PLAYERS.map((player) => () => table.bet(player));
    const reveals = PLAYERS.map((player) => () => table.reveal(player));
    for (const step of [...bets, ...reveals].slice(0, steps)) step();
    const { master, keys: held, notes } = table.keyring;
    const keys = new OpenKeyring(1, master, held, FIRST_POLICY, notes);
    const context = {
      now: 0,
      unixMs: 0,
      process: 'first',
      backlogFull: false,
      keys,
      randomHex,
      beaconChain: () => QUICKNET,
    };

    const draft = endRound(table.state, context, (key, requests) =>
      requests.map((request) => bytesToHex(vrf.prove(keys.secret(key), utf8ToBytes(request)))),
    );
    expect(draft.records).toHaveLength(1);
    const last = draft.records[0]!;
    const { problems, round } = checkRecord(last, { vrf });
    expect(problems).toEqual([]);
    const isLocked = table.round.lock !== undefined;
    expect(round!.ending).toMatchObject(isLocked ? { cutShort: 'restored' } : { reason: 'restored' });
    expect(draft.events.filter((event) => event.type === 'moved' && !event.timeout)).toEqual([]);
    const returned = draft.cashOuts.reduce((sum, { amount }) => sum + amount, 0);
    expect(returned + chipsHeld(draft.state)).toBe(table.boughtIn);

    const { view } = adopt(table.state, { last, totals: draft.state.totals }, context);
    expect([followsOn(table.view, last), followsOn(view, last)]).toEqual([false, true]);
    expect(view).toMatchObject({ seats: [], round: { number: table.round.number + 1 } });
    if (isLocked) expect(view.previous).toEqual({ ...draft.view.previous, play: undefined });
  });
  fc.assert(check, { seed: 1, numRuns: 40 });
});
