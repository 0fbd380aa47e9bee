export type Cell = string | number | null | undefined;

/** Lines up rows. Players choose their own names, so nothing in a cell may steer the terminal. */
export function columns(rows: readonly (readonly Cell[])[]): string[] {
  const texts = rows.map((row) =>
    row.map((cell) => String(cell ?? '-').replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd')),
  );
  const widths: number[] = [];
  for (const row of texts) {
    for (const [index, { length }] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, length);
  }
  return texts.map((row) =>
    row
      .map((text, index) => text.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
