interface OfRound {
  readonly table: string;
  readonly round: number;
}

export type ByRound<Item> = Map<string, [Item, ...Item[]]>;

export const roundKey = ({ table, round }: OfRound): string => `${table} ${round}`;

export function addByRound<Item extends OfRound>(groups: ByRound<Item>, item: Item): void {
  const others = groups.get(roundKey(item));
  if (others) others.push(item);
  else groups.set(roundKey(item), [item]);
}
