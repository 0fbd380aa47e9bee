import type { Verdict } from '#client/evidence';
import type { TableEvent } from '#protocol/events';
import { noteText, statementHash } from '#protocol/note';
import type { TableView } from '#protocol/table-view';
import { showChips } from '../chips.js';

const AMOUNT_FIELDS = new Set(['amount', 'payout', 'stake', 'staked', 'bet']);

/** Names come from other people, and a terminal obeys control characters. */
const quoted = (text: string): string => JSON.stringify(text).replace(/\p{Cc}/gu, '?');

export function describeTable({ id, config, status, seats, round }: TableView): string {
  const where = round ? `round ${round.number}, ${round.phase}, commitment ${round.commitmentHash}` : status;
  return `${quoted(config.name)} (${id}, ${config.scheme}): ${seats.length} of ${config.seats} seats taken, ${where}`;
}

export function describeEvent(event: TableEvent): string {
  switch (event.type) {
    case 'status':
      return `the table is ${event.status}`;
    case 'change-planned':
      return 'the table will change with the next round';
    case 'changed':
      return `the table is now ${JSON.stringify(event.config)}`;
    case 'sat':
      return `seat ${event.seat}: ${quoted(event.name)} sits down with ${showChips(event.stack)}`;
    case 'leaving':
      return `seat ${event.seat} leaves after this round`;
    case 'left':
      return `seat ${event.seat} is free (${event.reason})`;
    case 'committed':
      return `round ${event.round}: commitment ${event.hash}`;
    case 'bet':
      return `seat ${event.seat} bets ${showChips(event.amount)}, seed hash ${event.seedHash}`;
    case 'locked':
      return `bets locked: ${statementHash(event.lock)}`;
    case 'revealed':
      return `seat ${event.seat} reveals ${event.seed}`;
    case 'withheld':
      return `seat ${event.seat} is withheld, and its bet returned`;
    case 'dealing':
      return 'proving the deal';
    case 'cut-short':
      return `the round ends by timeouts (${event.reason})`;
    case 'dealt':
      return `dealt: ${describePlay(event.play)}`;
    case 'moved':
      return `seat ${event.seat} ${event.timeout ? 'times out' : 'plays'} ${event.move}: ${describePlay(event.play)}`;
    case 'settled':
      return `settled: payouts ${event.payouts.map((payout) => showChips(payout)).join(', ')}`;
    case 'cancelled':
      return `cancelled (${event.reason})`;
  }
}

export function describeVerdict({ table, round, status, reasons, record }: Verdict): string[] {
  const { serverSeed, seeds, outcome } = (record.result ? JSON.parse(noteText(record.result)) : {}) as Record<
    string,
    unknown
  >;
  return [
    `${table} round ${round}: ${status}`,
    `commitment   ${statementHash(record.commitment)}`,
    ...Object.entries({ 'server seed': serverSeed, seeds, outcome })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name.padEnd(12)} ${describeValue(name, value)}`),
    ...reasons,
  ];
}

function describePlay(steps: readonly unknown[]): string {
  return steps.map((step) => describeValue('', step)).join('; ');
}

/** A game's events and outcome describe themselves, so this serves any game. */
function describeValue(field: string, value: unknown): string {
  if (Array.isArray(value)) return `[${value.map((item) => describeValue(field, item)).join(', ')}]`;
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value)
      .map(
        ([name, item]) => (name === 'type' || name === 'card' ? '' : `${name} `) + describeValue(name, item),
      )
      .join(' ');
  }
  return typeof value === 'number' && AMOUNT_FIELDS.has(field)
    ? showChips(value)
    : String(value).replace(/\p{Cc}/gu, '?');
}
