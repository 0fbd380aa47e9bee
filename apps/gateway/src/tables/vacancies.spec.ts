import { expect, test } from '@jest/globals';
import type { TableSummary } from '#store/summaries';
import { Vacancies } from './vacancies.js';

function house() {
  const byId = new Map<string, TableSummary>();
  const listeners: ((summary: TableSummary) => void)[] = [];
  const set = (id: string, seated: number, status = 'open', kind = 'a') => {
    const summary = { id, kind, seated, status, config: { seats: 2 } } as TableSummary;
    byId.set(id, summary);
    for (const listener of listeners) listener(summary);
  };
  set('a', 2);
  set('a-2', 1);
  const vacancies = new Vacancies({ byId, onChange: (listener) => listeners.push(listener) });
  return { set, offered: (maxTables: number) => [...vacancies.of('a', maxTables)] };
}

test('open copies with room come before closed ones, and those before new ones', () => {
  const { set, offered } = house();
  set('a-3', 0, 'closed');
  set('a-4', 2);
  set('a-5', 0, 'paused');
  set('a-6', 0, 'open', 'a-6');
  set('a-7', 1);
  offered(8);
  expect(offered(8)).toEqual(['a', 'a-2', 'a-7', 'a-3', 'a-8']);
});

test('a full copy is offered again once a seat is free, and no copy is opened past the limit', () => {
  const { set, offered } = house();
  set('a-2', 2);
  offered(2);
  expect(offered(2)).toEqual(['a']);
  set('a-2', 1);
  expect(offered(2)).toEqual(['a', 'a-2']);
});
