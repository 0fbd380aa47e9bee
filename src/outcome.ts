import { InputError } from '#audit/input-error';

export const EXIT_CHECK_FAILED = 1;
export const EXIT_USAGE = 2;

/** Bad usage or unreadable input. The message is printed as one line, and the exit status is 2. */
export class UsageError extends InputError {}

export interface OutputOptions {
  readonly json?: boolean;
}

/** Escapes what could steer a terminal, as JSON does, so that a line of JSON keeps its value. */
export function printable(line: string): string {
  return line.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Any line may quote a server, a player or a file. */
export function print(lines: readonly string[]): void {
  console.log(lines.map(printable).join('\n'));
}

/** Prints a command's outcome as one JSON value or as lines for a person, and sets the exit status from `ok`. */
export function report<Outcome extends { readonly ok: boolean }>(
  options: OutputOptions,
  outcome: Outcome,
  describe: (outcome: Outcome) => readonly string[],
): void {
  print(options.json ? [JSON.stringify(outcome)] : describe(outcome));
  if (!outcome.ok) process.exitCode = EXIT_CHECK_FAILED;
}
