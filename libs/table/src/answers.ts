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

/**
 * A table's recent answers, oldest first. They are seldom read, and as objects they would be a third of all that
 * the garbage collector finds at a table. A text also grows without being copied.
 */
export interface Answers {
  /** One line of JSON for each: see `Line`. */
  readonly lines: string;
  /** One character for each, a hash of its id. Nearly every command is new, and these show it. */
  readonly tags: string;
}

type Line = [round: number, asked: string, player: string, id: string, accepted: Accepted];

export const NO_ANSWERS: Answers = { lines: '', tags: '' };

/** How the `asked` of these two commands starts. */
export const LEAVE = 'leave';
export const BET = 'bet';

/** Of each of the two. Leaves outlast rounds, and one round can see any number of bets leave with their seats. */
const MAX_ANSWERS = 64;

export function findAnswer(answers: Answers, player: string, id: string): Answer | undefined {
  const tag = tagOf(id);
  if (!answers.tags.includes(tag)) return undefined;
  return linesOf(answers)
    .filter((_, index) => answers.tags[index] === tag)
    .map(decode)
    .find((answer) => answer.player === player && answer.id === id);
}

export function withAnswer({ lines, tags }: Answers, answer: Answer): Answers {
  const all = { lines: `${lines}${encode(answer)}\n`, tags: tags + tagOf(answer.id) };
  const kind = tags.length >= MAX_ANSWERS && [LEAVE, BET].find((start) => answer.asked.startsWith(start));
  if (!kind) return all;
  const alike = linesOf(all).filter((line) => isOfKind(line, kind));
  return alike.length > MAX_ANSWERS ? keepOnly(all, (line) => line !== alike[0]) : all;
}

/**
 * The settled round's answers stay for one more round: the reply to its last move may have been lost.
 * A leave names no round, so nothing but its answer stops a late repeat from freeing a new seat.
 */
export function afterSettling(answers: Answers, settled: number): Answers {
  return keepOnly(answers, (line) => parseInt(line.slice(1), 10) >= settled || isOfKind(line, LEAVE));
}

function keepOnly(answers: Answers, isKept: (line: string) => boolean): Answers {
  const lines = linesOf(answers);
  const kept = [...lines.keys()].filter((index) => isKept(lines[index] ?? ''));
  return {
    lines: [...kept.map((index) => lines[index]), ''].join('\n'),
    tags: kept.map((index) => answers.tags[index]).join(''),
  };
}

function linesOf({ lines, tags }: Answers): string[] {
  return lines.split('\n', tags.length);
}

function isOfKind(line: string, kind: string): boolean {
  return line.startsWith(kind, line.indexOf('"') + 1);
}

function encode({ round, asked, player, id, accepted }: Answer): string {
  return JSON.stringify([round, asked, player, id, accepted]);
}

function decode(line: string): Answer {
  const [round, asked, player, id, accepted] = JSON.parse(line) as Line;
  return { round, asked, player, id, accepted };
}

/** Tags are stored with the table, so this is part of the store's format. They stay below the surrogates. */
function tagOf(id: string): string {
  let hash = 0;
  for (let index = 0; index < id.length; index++) hash = (31 * hash + id.charCodeAt(index)) & 0x7fff;
  return String.fromCharCode(hash);
}
