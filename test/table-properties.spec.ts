import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { checkRecord } from '#audit/check-record';
import { PRESETS } from '#games/blackjack/rules';
import { KeyChain } from '#protocol/key-chain';
import { statementHash } from '#protocol/note';
import { chipsHeld, nextDeadline } from '#table/state';
import { gameNamed, seatOf } from '#table/view';
import { PaperTable, tableConfig, vrf } from './kit/table.js';

describe('for any commands, timeouts, key changes and restarts', () => {
  const player = fc.constantFrom('a', 'b', 'c', 'd');
  const step = fc.oneof(
    { weight: 6, arbitrary: fc.tuple(fc.constant('sit'), player, fc.constantFrom(100, 250, 5_000)) },
    { weight: 40, arbitrary: fc.tuple(fc.constant('go on'), player, fc.nat(100)) },
    { weight: 4, arbitrary: fc.tuple(fc.constant('wait'), player, fc.nat(0)) },
    fc.tuple(
      fc.constantFrom('leave', 'remove', 'rotate', 'revoke', 'restart', 'status', 'change'),
      player,
      fc.nat(100),
    ),
  );
  const configs = (['seed-hash', 'vrf'] as const).flatMap((scheme) => [
    tableConfig({ scheme, rules: PRESETS.classic }),
    tableConfig({ scheme, rules: PRESETS['crypto-games'], seats: 3 }),
    tableConfig({ scheme, game: 'mines', rules: { size: 9 } }),
  ]);

  function take(table: PaperTable, [kind, who, number]: readonly [string, string, number]) {
    const pick = <Item>(items: readonly Item[]) => items[number % items.length]!;
    const { round, config } = table.view;
    if (kind === 'sit') table.sit(who, number);
    else if (kind === 'wait') table.wait();
    else if (kind === 'leave') table.send('leave', who);
    else if (kind === 'remove') table.submit({ type: 'remove', player: who });
    else if (kind === 'rotate')
      table.changeKeys((draft) => draft.rotate(pick(['signing', 'vrf', 'sealing'] as const)));
    else if (kind === 'revoke') table.revoke(pick(['signing', 'vrf'] as const));
    else if (kind === 'restart') table.process += '+';
    else if (kind === 'status')
      table.submit({ type: 'set-status', status: pick(['open', 'open', 'paused', 'closed'] as const) });
    else if (kind === 'change') table.submit({ type: 'change', config: pick(configs) });
    else if (round?.phase === 'betting') table.bet(who, { amount: pick([100, 110, 250]) });
    else if (round?.phase === 'revealing') table.reveal(who);
    else if (round) {
      const moves = gameNamed(config.game).legalMoves(round.play, seatOf(table.view, who)?.seat ?? -1);
      table.send('act', who, { move: moves.length > 0 ? pick(moves) : 'hit' });
    }
  }

  test('chips are conserved, a replay agrees, no round is left stuck, and the records verify as one chain', () => {
    let settled = 0;
    const steps = fc.array(step, { minLength: 100, maxLength: 200 });
    fc.assert(
      fc.property(fc.constantFrom(...configs), fc.nat(), steps, (config, seed, taken) => {
        const table = new PaperTable(config, String(seed));
        for (const one of taken) {
          take(table, one);
          expect(chipsHeld(table.state)).toBe(table.boughtIn - table.cashedOut);
          expect(table.view.seats.every(({ stack }) => Number.isInteger(stack) && stack >= 0)).toBe(true);
          if (table.view.round?.bets.length) expect(nextDeadline(table.state)).not.toBeNull();
        }
        table.submit({ type: 'set-status', status: 'closed' });
        for (let waits = 0; table.view.round && waits < 50; waits++) table.wait();
        expect(table.view).toMatchObject({ round: null, seats: [] });
        expect(table.cashedOut + table.state.totals.house).toBe(table.boughtIn);
        expect(JSON.stringify(table.replayed)).toBe(JSON.stringify(table.state));

        const keys = new KeyChain();
        keys.extend(table.keyring.notes);
        for (const [index, record] of table.records.entries()) {
          const { problems, round } = checkRecord(record, { keys, vrf });
          const before = table.records[index - 1];
          expect(problems).toEqual([]);
          expect(round!.commitment).toMatchObject({
            round: index + 1,
            previous: before ? statementHash(before.result) : null,
          });
        }
        settled += table.state.totals.rounds;
      }),
      { seed: 2, numRuns: 40 },
    );
    expect(settled).toBeGreaterThan(100);
  });
});
