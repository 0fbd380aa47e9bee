import { sql as raw, type RawBuilder } from 'kysely';

/**
 * A player's rows below a cursor, highest first. Told `player = …`, PostgreSQL may walk
 * back through everybody's rows in search of a busy player's; a range keeps it on the player's index.
 */
export function playerRows<Row>(
  table: 'bets' | 'transfers',
  cursor: keyof Row & string,
  { player, before, count }: { player: string; before: number; count: number },
): RawBuilder<Row> {
  return raw<Row>`(select * from ${raw.table(table)}
    where player >= ${player} and (player, ${raw.ref(cursor)}) < (${player}, ${before})
    order by player desc, ${raw.ref(cursor)} desc limit ${count})`;
}
