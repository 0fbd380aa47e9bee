import { ROLES } from '#protocol/admin';
import type { Schema } from './field.js';

const text = { type: 'string' };
const flag = { type: 'boolean' };
const whole = { type: 'integer' };
const chips = { ...whole, description: 'in hundredths of a chip' };
const time = { ...text, format: 'date-time' };
const choice = (...values: string[]): Schema => ({ ...text, enum: values });
const orNull = (schema: Schema): Schema => ({ ...schema, nullable: true });
const listOf = (items: Schema): Schema => ({ type: 'array', items });

type Properties = Readonly<Record<string, Schema>>;

function shape(always: Properties, sometimes: Properties = {}): Schema {
  return { type: 'object', properties: { ...always, ...sometimes }, required: Object.keys(always) };
}

export function pageSchema(item: Schema, more: Properties = {}): Schema {
  return shape({ items: listOf(item), next: orNull(text), ...more });
}

export const REFUSAL = shape({ ok: { ...flag, enum: [false] }, code: text, message: text });

export const KEY = shape(
  {
    id: text,
    type: choice('vrf', 'signing'),
    publicKey: text,
    status: choice('current', 'retired', 'revoked'),
    createdAt: time,
    hasSecret: flag,
  },
  { revokedAt: time },
);
export const MASTER_KEY = shape({ id: text, createdAt: time });
export const SCHEDULE = shape({ vrf: orNull(whole), signing: orNull(whole) });

const config = shape(
  {
    name: text,
    game: text,
    rules: { type: 'object' },
    scheme: choice('seed-hash', 'vrf'),
    entropy: choice('players', 'beacon'),
    seats: whole,
    minBet: chips,
    maxBet: chips,
    clocks: shape({ betMs: whole, revealMs: whole, moveMs: whole, idleMs: whole }),
  },
  { chain: text },
);
const share = orNull({ type: 'number', description: 'the return to player under best play; 1 is 100%' });
const table = {
  id: text,
  kind: text,
  status: choice('open', 'paused', 'closed'),
  config,
  nextConfig: orNull(config),
  seated: whole,
  rounds: whole,
  withheldRounds: whole,
  house: chips,
  returnToPlayer: share,
  nextReturnToPlayer: share,
};
export const TABLE = shape(table);
export const TABLE_DETAIL = shape({
  ...table,
  players: listOf(shape({ seat: whole, player: text, stack: chips })),
});

export const PLAYER = shape({
  player: text,
  name: text,
  subject: orNull(text),
  suspended: flag,
  balance: chips,
  tables: listOf(text),
  createdAt: time,
});
export const PAYMENT = shape({
  id: text,
  kind: choice('deposit', 'withdrawal', 'grant'),
  player: text,
  amount: chips,
  balance: chips,
  unixMs: whole,
});
export const LEDGER_REPORT = shape({
  ok: flag,
  problems: listOf(shape({ kind: text, message: text })),
  wallets: whole,
  tables: whole,
});

const token = { name: text, role: choice(...ROLES), createdAt: time };
export const TOKEN = shape(token, { revokedAt: time });
export const NEW_TOKEN = shape({ ...token, token: text });

export const TRAIL_ENTRY = shape(
  { number: whole, id: text, unixMs: whole, actor: text, action: text, outcome: text },
  { target: text, details: { type: 'object' } },
);
export const DAILY_TOTAL = shape({
  day: { ...text, format: 'date' },
  table: text,
  rounds: whole,
  turnover: chips,
  houseResult: chips,
});
export const TRANSFER = shape(
  { number: whole, id: text, kind: text, player: text, amount: chips, unixMs: whole },
  { table: text },
);
export const PLAYER_ROUND = shape({
  table: text,
  round: whole,
  index: whole,
  unixMs: whole,
  seat: whole,
  staked: chips,
  payout: chips,
  withheld: flag,
});
