import { InputError } from '#audit/input-error';

export const EXIT_CHECK_FAILED = 1;
export const EXIT_USAGE = 2;

/** Bad usage or unreadable input. The message is printed as one line, and the exit status is 2. */
export class UsageError extends InputError {}

export interface OutputOptions {
  readonly json?: boolean;
}

/** Prints a command's outcome as one JSON value or as lines for a person, and sets the exit status from `ok`. */
export function report<Outcome extends { readonly ok: boolean }>(
  options: OutputOptions,
  outcome: Outcome,
  describe: (outcome: Outcome) => readonly string[],
): void {
  console.log(options.json ? JSON.stringify(outcome) : describe(outcome).join('\n'));
  if (!outcome.ok) process.exitCode = EXIT_CHECK_FAILED;
}
