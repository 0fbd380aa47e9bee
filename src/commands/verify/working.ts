export const flagOf = (field: string): string => `--${field}`;

/** One line of a command's working: a label, and its value in a column of its own. */
export function row(label: string, value: string): string {
  return `${label.padEnd(13)} ${value}`;
}

/** The closing lines: each check that failed, or else what the command has shown. */
export function verdict(problems: readonly string[], otherwise: string): string[] {
  return ['', ...(problems.length > 0 ? problems.map((problem) => `FAILED: ${problem}`) : [otherwise])];
}
