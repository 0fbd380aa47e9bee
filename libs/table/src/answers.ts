import type { Accepted } from '#protocol/commands';

/** The first answer to a command, kept so that a repeat gets it again. */
export interface Answer {
  readonly player: string;
  readonly id: string;
  /** What was asked, to tell a repeat from another command with the same id. */
  readonly asked: string;
  /** The round that it was given in. */
  readonly round: number;
  readonly accepted: Accepted;
}

/** A table's recent answers, oldest first. */
export interface Answers {
  readonly given: readonly Answer[];
  /** A small hash of each one's id. Nearly every command is new, and these show it without a visit to each answer. */
  readonly tags: readonly number[];
}

export const NO_ANSWERS: Answers = { given: [], tags: [] };

/** How the `asked` of these two commands starts. */
export const LEAVE = 'leave';
export const BET = 'bet';

/** Of each of the two. Leaves outlast rounds, and one round can see any number of bets leave with their seats. */
const MAX_ANSWERS = 64;

export function findAnswer({ given, tags }: Answers, player: string, id: string): Answer | undefined {
  if (!tags.includes(tagOf(id))) return undefined;
  return given.find((answer) => answer.player === player && answer.id === id);
}

export function withAnswer({ given, tags }: Answers, answer: Answer): Answers {
  // A spread would leave spare room in both, and they live long enough for that to count.
  const all = { given: given.concat(answer), tags: tags.concat(tagOf(answer.id)) };
  const kind = given.length >= MAX_ANSWERS && [LEAVE, BET].find((start) => answer.asked.startsWith(start));
  if (!kind) return all;
  const alike = all.given.filter(({ asked }) => asked.startsWith(kind));
  return alike.length > MAX_ANSWERS ? keepOnly(all, (other) => other !== alike[0]) : all;
}

/**
 * The settled round's answers stay for one more round: the reply to its last move may have been lost.
 * A leave names no round, so nothing but its answer stops a late repeat from freeing a new seat.
 */
export function afterSettling(answers: Answers, settled: number): Answers {
  return keepOnly(answers, ({ round, asked }) => round >= settled || asked === LEAVE);
}

function keepOnly({ given, tags }: Answers, isKept: (answer: Answer) => boolean): Answers {
  const kept = given.map(isKept);
  return { given: given.filter((_, index) => kept[index]), tags: tags.filter((_, index) => kept[index]) };
}

/** Tags are stored with the table, so this is part of the store's format. */
function tagOf(id: string): number {
  let tag = 0;
  for (let index = 0; index < id.length; index++) tag = (31 * tag + id.charCodeAt(index)) & 0xffff;
  return tag;
}
