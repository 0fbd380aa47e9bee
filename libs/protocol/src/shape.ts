import { StatementError } from './note.js';

/** Returns what is wrong with a value, to follow its path in a message, or nothing. */
export type Shape = (value: unknown) => string | undefined;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Untrusted JSON, made short and safe for a terminal. */
export function quote(value: unknown): string {
  if (value === undefined) return 'nothing';
  const text = JSON.stringify(value).replace(/[^ -~]/g, '?');
  return text.length > 80 ? `${text.slice(0, 77)}...` : text;
}

export const anything: Shape = () => undefined;

export function matching(pattern: RegExp, description: string): Shape {
  return (value) =>
    typeof value === 'string' && pattern.test(value) ? undefined : ` must be ${description}`;
}

export function integer(least: number): Shape {
  return (value) =>
    Number.isSafeInteger(value) && (value as number) >= least
      ? undefined
      : ` must be an integer from ${least} to 2^53 - 1`;
}

export function oneOf(...allowed: readonly unknown[]): Shape {
  return (value) => (allowed.includes(value) ? undefined : ` must be ${allowed.map(quote).join(' or ')}`);
}

export function orNull(shape: Shape): Shape {
  return (value) => (value === null ? undefined : shape(value));
}

export function listOf(shape: Shape): Shape {
  return (value) => {
    if (!Array.isArray(value)) return ' must be an array';
    for (let index = 0; index < value.length; index++) {
      const problem = shape(value[index]);
      if (problem) return `[${index}]${problem}`;
    }
    return undefined;
  };
}

/** Unknown fields are refused: a verifier must not vouch for what it has not read. */
export function fields(required: Record<string, Shape>, optional: Record<string, Shape> = {}): Shape {
  const shapes = new Map(Object.entries({ ...required, ...optional }));
  const requiredNames = Object.keys(required);
  return (value) => {
    if (!isObject(value)) return ' must be an object';
    for (const name of requiredNames) if (value[name] === undefined) return `.${name} is missing`;
    for (const name in value) {
      const shape = shapes.get(name);
      if (!shape) return ` has the unknown field ${quote(name)}`;
      const problem = shape(value[name]);
      if (problem) return `.${name}${problem}`;
    }
    return undefined;
  };
}

export function assertShape(path: string, shape: Shape, value: unknown): void {
  const problem = shape(value);
  if (problem) throw new StatementError(path + problem);
}
