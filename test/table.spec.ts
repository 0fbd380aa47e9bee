import { describe, expect, test } from '@jest/globals';
import { PRESETS } from '#games/blackjack/rules';
import { noteText } from '#protocol/note';
import { nextDeadline } from '#table/state';
import { seatOf } from '#table/view';
import { PaperTable, tableConfig } from './kit/table.js';

const MINES = tableConfig({ game: 'mines' });
const ending = (table: PaperTable, index = -1) => JSON.parse(noteText(table.records.at(index)!.result));
const stackOf = (table: PaperTable, player: string) => seatOf(table.view, player)?.stack;

describe('betting', () => {
  test('an empty table has no deadline, and the betting clock starts at the first bet', () => {
    const table = new PaperTable();
    expect(nextDeadline(table.state)).toBeNull();
    table.sit('a');
    table.sit('b');
    table.now = 1_000;
    table.bet('a');
    expect(nextDeadline(table.state)).toBe(16_000);
    table.wait();
    expect(table.round).toMatchObject({ phase: 'revealing', bets: [{ player: 'a' }] });
    expect(table.bet('b').code).toBe('round.wrong-phase');
  });

  test.each([
    [{ amount: 90 }, 'bet.invalid'],
    [{ amount: 10_010 }, 'bet.invalid'],
    [{ amount: 105 }, 'bet.invalid'],
    [{ amount: 600 }, 'chips.insufficient'],
    [{ options: { mines: 3 } }, 'bet.invalid'],
    [{ round: 2 }, 'round.not-current'],
    [{ commitment: '0'.repeat(64) }, 'bet.wrong-commitment'],
  ])('a bet with %j is refused as %s and changes nothing', (fields, code) => {
    const table = new PaperTable();
    table.sit('a', 500);
    const before = table.state;
    expect(table.bet('a', fields).code).toBe(code);
    expect(table.state).toBe(before);
  });

  test('a seat that cannot pay the smallest bet is not waited for', () => {
    const table = new PaperTable(MINES);
    table.sit('poor', 100);
    table.bet('poor', { options: { mines: 24 } });
    table.reveal('poor');
    table.send('act', 'poor', { move: 'pick:0' });
    expect(stackOf(table, 'poor')).toBe(0);
    table.sit('a');
    table.bet('a');
    expect(table.round.phase).toBe('revealing');
  });

  test('leaving before the lock takes the bet back', () => {
    const table = new PaperTable();
    table.sit('a', 700);
    table.sit('b');
    table.bet('a');
    table.send('leave', 'a');
    expect(table.cashedOut).toBe(700);
    expect(table.round).toMatchObject({ bets: [], deadline: null });
  });

  test('betting and leaving over and over in one round does not grow the table', () => {
    const table = new PaperTable();
    table.sit('idle');
    const churn = (times: number) => {
      for (let time = 0; time < times; time++) {
        table.sit('a');
        table.bet('a');
        table.send('leave', 'a');
      }
      return table.state.answers.tags.length;
    };
    expect(churn(100)).toBe(churn(100));
    table.sit('a');
    const first = table.bet('a', { id: 'last' });
    expect([first.ok, table.bet('a', { id: 'last' })]).toEqual([true, first]);
    expect(table.replayed.answers).toEqual(table.state.answers);
  });

  test('a full backlog holds new rounds back, but not one that has a bet', () => {
    const table = new PaperTable();
    table.sit('a');
    table.sit('b');
    table.backlogFull = true;
    expect(table.bet('a').code).toBe('service.backlog');
    table.backlogFull = false;
    table.bet('a');
    table.backlogFull = true;
    expect(table.bet('b').ok).toBe(true);
  });

  test('the idle clock of a player who sits down in a locked round starts when that round ends', () => {
    const table = new PaperTable(MINES).deal(['a']);
    table.sit('late');
    table.now = 500_000;
    table.wait();
    expect(seatOf(table.view, 'late')).toMatchObject({ idleDeadline: 620_000 });
  });

  test('an idle seat is freed and its chips go back', () => {
    const table = new PaperTable();
    table.sit('a', 700);
    table.wait();
    expect([table.now, table.view.seats, table.cashedOut]).toEqual([120_000, [], 700]);
  });
});

describe('a locked round', () => {
  test('a seed is taken only after the lock, and only if it matches its hash', () => {
    const table = new PaperTable();
    table.sit('a');
    table.sit('b');
    table.bet('a');
    expect(table.reveal('a').code).toBe('round.wrong-phase');
    table.bet('b');
    expect(table.send('reveal', 'a', { seed: 'other' }).code).toBe('reveal.wrong-seed');
    expect(table.reveal('a').ok).toBe(true);
  });

  test('a withheld seat gets its bet back and leaves, and whoever takes its place is not paid for it', () => {
    const table = new PaperTable(MINES);
    for (const player of ['a', 'b']) table.sit(player, 1_000);
    for (const player of ['a', 'b']) table.bet(player);
    table.reveal('b');
    table.wait();
    expect(table.cashedOut).toBe(1_000);
    expect(table.sit('c', 500).seat).toBe(0);
    table.wait();
    expect(stackOf(table, 'c')).toBe(500);
    expect(ending(table)).toMatchObject({
      seeds: [null, 'b'],
      moves: [{ seat: 1, move: 'cashout', timeout: true }],
    });
    expect(table.state.totals).toMatchObject({ rounds: 1, withheldRounds: 1 });
  });

  test("one seat's moves buy another no time", () => {
    const table = new PaperTable(MINES).deal(['a', 'b'], { options: { mines: 1 } });
    table.now = 20_000;
    table.send('act', 'a', { move: 'pick:0' });
    expect(table.round.bets.map(({ moveDeadline }) => moveDeadline)).toEqual([50_000, 30_000]);
  });

  test('a move that is late for one split hand is not played on the next', () => {
    const tables = Array.from({ length: 100 }, (_, seed) =>
      new PaperTable(tableConfig(), String(seed)).deal(['a']),
    );
    const table = tables.find((tried) => {
      if (!tried.send('act', 'a', { move: 'split', turn: 0 }).ok) return false;
      tried.wait();
      return tried.round.phase === 'playing';
    })!;
    const before = table.state;
    expect(table.send('act', 'a', { move: 'hit', turn: 1 }).code).toBe('move.illegal');
    expect(table.state).toBe(before);
    expect(table.send('act', 'a', { move: 'hit', turn: 2 }).ok).toBe(true);
  });

  test('a player who leaves times out at once, and keeps the seat until the round is settled', () => {
    const table = new PaperTable(MINES).deal(['a', 'b']);
    table.send('leave', 'a');
    expect([table.cashedOut, table.round.moves]).toEqual([0, [{ seat: 0, move: 'cashout', timeout: true }]]);
    table.wait();
    expect(table.cashedOut).toBe(10_000);
  });

  test('a double that the stack cannot pay for is refused', () => {
    const table = new PaperTable(tableConfig({ rules: PRESETS['crypto-games'] })).deal(['a'], {
      amount: 10_000,
    });
    expect(table.send('act', 'a', { move: 'double' }).code).toBe('chips.insufficient');
  });

  test('closing, changing or restarting cancels none', () => {
    const table = new PaperTable(MINES).deal(['a']);
    table.process = 'second';
    table.submit({ type: 'change', config: tableConfig() });
    table.submit({ type: 'set-status', status: 'closed' });
    expect(table.round).toMatchObject({ number: 1, phase: 'playing' });
    table.wait();
    expect([ending(table).type, table.view.round, table.cashedOut]).toEqual(['result', null, 10_000]);
  });
});

describe('repeats', () => {
  test('a repeat gets the first answer even after its round has ended, and the same id for another command does not', () => {
    const table = new PaperTable(MINES).deal(['a'], { options: { mines: 24 } });
    const first = table.send('act', 'a', { id: 'x', move: 'pick:3' });
    const before = table.state;
    expect(table.round.number).toBe(2);
    expect(table.send('act', 'a', { id: 'x', round: 1, move: 'pick:3' })).toEqual(first);
    expect(table.send('act', 'a', { id: 'x', round: 1, move: 'pick:4' }).code).toBe('command.conflict');
    expect(table.state).toBe(before);
  });

  test('a repeated leave does not unseat a player who has sat down again', () => {
    const table = new PaperTable();
    table.sit('a');
    table.send('leave', 'a', { id: 'x' });
    table.sit('a');
    expect(table.send('leave', 'a', { id: 'x' }).ok).toBe(true);
    expect(table.view.seats).toHaveLength(1);
  });

  test('nor does one that a frozen gateway lets go of several rounds later', () => {
    const table = new PaperTable(MINES);
    table.sit('a');
    table.send('leave', 'a', { id: 'x' });
    for (let round = 0; round < 3; round++) table.deal(['a'], { options: { mines: 24 } }).wait();
    expect(table.round.number).toBe(4);
    expect(table.send('leave', 'a', { id: 'x' }).ok).toBe(true);
    expect(table.view.seats).toHaveLength(1);
  });

  test('two ids with the same tag are two commands', () => {
    const table = new PaperTable();
    table.sit('a');
    table.sit('idle');
    const [first, second] = [table.bet('a', { id: 'Aa' }), table.send('leave', 'a', { id: 'BB' })];
    const [one, other] = table.state.answers.tags;
    expect([one, first.ok, second.ok]).toEqual([other, true, true]);
    expect(table.bet('a', { id: 'Aa' })).toEqual(first);
    expect(table.send('leave', 'a', { id: 'BB' })).toEqual(second);
  });

  test("no amount of sitting and leaving makes the table forget a round's commands, or grow", () => {
    const table = new PaperTable(MINES).deal(['a'], { options: { mines: 1 } });
    const first = table.send('act', 'a', { id: 'x', move: 'pick:0' });
    for (let count = 0; count < 200; count++) {
      table.sit('b');
      table.send('leave', 'b');
    }
    expect(table.send('act', 'a', { id: 'x', move: 'pick:0' })).toEqual(first);
    expect(table.state.answers.tags.length).toBeLessThan(70);
  });
});

describe('an open commitment', () => {
  test('is cancelled once Redis is another process, before any bet can be made on it', () => {
    const table = new PaperTable();
    for (const player of ['a', 'b']) table.sit(player);
    table.bet('a');
    table.process = 'second';
    expect(table.bet('b').code).toBe('round.not-current');
    expect(ending(table)).toMatchObject({ type: 'cancellation', reason: 'store-restarted' });
    expect(stackOf(table, 'a')).toBe(10_000);
  });

  test('is replaced by a rotation only while it has no bet', () => {
    const table = new PaperTable(tableConfig({ scheme: 'vrf' }));
    table.changeKeys((draft) => draft.rotate('vrf'));
    for (const player of ['a', 'b']) table.sit(player);
    expect(ending(table)).toEqual(expect.objectContaining({ reason: 'key-rotated' }));
    table.bet('a');
    table.changeKeys((draft) => draft.rotate('vrf'));
    expect(table.bet('b').ok).toBe(true);
    expect(table.round.number).toBe(2);
  });
});
