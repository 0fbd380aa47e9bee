// The table's public view as a Colyseus schema. It leaves out what a client can work out for itself.
import { schema, t } from '@colyseus/schema';

const leaf = (type) => ({ field: () => t[type]() });
const [number, string, boolean] = ['number', 'string', 'boolean'].map(leaf);
const listOf = (item) => ({ item, field: () => t.array(item.Class ?? item.name) });
const [strings, numbers] = [listOf({ name: 'string' }), listOf({ name: 'number' })];

function shape(name, fields) {
  const entries = Object.entries(fields);
  const Class = schema(Object.fromEntries(entries.map(([key, { field }]) => [key, field()])), name);
  return { entries, Class, field: () => t.ref(Class).optional() };
}

const cards = { cards: strings, total: number, soft: boolean };
const hand = shape('Hand', { ...cards, stake: number, status: string, result: string, payout: number });
const play = shape('Play', {
  step: string,
  dealer: shape('Dealer', { ...cards, holeHidden: boolean }),
  seats: listOf(
    shape('PlaySeat', { seat: number, hands: listOf(hand), activeHand: number, offered: boolean }),
  ),
});
const bet = shape('Bet', {
  seat: number,
  staked: number,
  seedHash: string,
  seed: string,
  moveDeadline: number,
});
const table = shape('Table', {
  seats: listOf(
    shape('Seat', { seat: number, player: string, name: string, stack: number, idleDeadline: number }),
  ),
  round: shape('Round', {
    number,
    commitment: string,
    commitmentHash: string,
    phase: string,
    deadline: number,
    bets: listOf(bet),
    lock: string,
    play,
    moves: listOf(shape('Move', { seat: number, move: string })),
  }),
  previous: shape('Previous', { number, record: shape('Record', { result: string }), payouts: numbers }),
});

export const TableState = table.Class;

/** Changes only what differs, so that patches are minimal. Parts that the view shares with the last are skipped. */
export function mirror(target, view, last, { entries } = table) {
  for (const [key, kind] of entries) {
    const [value, old] = [view[key], last?.[key]];
    if (value === old) continue;
    if (value === null || value === undefined) target[key] = undefined;
    else if (kind.item) mirrorList(target[key], value, old, kind.item);
    else if (kind.Class) mirror((target[key] ??= new kind.Class()), value, old ?? undefined, kind);
    else target[key] = value;
  }
}

function mirrorList(target, items, old, kind) {
  if (items.length === 0 && target.length > 0) target.clear();
  while (target.length > items.length) target.pop();
  for (const [index, item] of items.entries()) {
    if (item === old?.[index]) continue;
    if (index === target.length) target.push(kind.Class ? new kind.Class() : item);
    else if (!kind.Class) target[index] = item;
    if (kind.Class) mirror(target[index], item, old?.[index], kind);
  }
}
