import { quote } from '#protocol/shape';

/** Describes the first place where recorded JSON differs from what it should be. Key order does not count. */
export function firstDifference(path: string, recorded: unknown, expected: unknown): string | undefined {
  const found = find(recorded, expected);
  return found && path + found;
}

function find(recorded: unknown, expected: unknown): string | undefined {
  if (recorded === expected) return undefined;
  if (
    !isContainer(recorded) ||
    !isContainer(expected) ||
    Array.isArray(recorded) !== Array.isArray(expected)
  ) {
    return ` is ${quote(recorded)}, but should be ${quote(expected)}`;
  }
  for (const key of Object.keys(expected)) {
    const found = find(recorded[key], expected[key]);
    if (found) return (Array.isArray(expected) ? `[${key}]` : `.${key}`) + found;
  }
  const extra = Object.keys(recorded).find((key) => !Object.hasOwn(expected, key));
  return extra === undefined ? undefined : ` has the extra entry ${quote(extra)}: ${quote(recorded[extra])}`;
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
