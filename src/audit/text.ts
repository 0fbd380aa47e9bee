import { counted } from '#audit/counted';
import type { AuditReport } from '#audit/log-audit';
import type { PlacedProblem } from '#audit/problem';
import type { TableReturn } from '#audit/table-returns';

const PROBLEMS_SHOWN = 10;

const number = (value: number): string => value.toLocaleString('en-US');
const percent = (value: number | null): string => (value === null ? '-' : `${value.toFixed(2)}%`);

const COLUMNS: readonly (readonly [string, (table: TableReturn) => string])[] = [
  ['Table', ({ table }) => table],
  ['Rounds', ({ rounds }) => number(rounds)],
  ['Cancelled', ({ cancelledRounds }) => number(cancelledRounds)],
  ['Cut short', ({ cutShortRounds }) => number(cutShortRounds)],
  ['Bets', ({ bets }) => number(bets)],
  ['Withheld', ({ withheldPercent }) => percent(withheldPercent)],
  ['Return', ({ actualReturnPercent }) => percent(actualReturnPercent)],
  ['Std. error', ({ standardErrorPercent }) => percent(standardErrorPercent)],
  ['Expected', ({ expectedReturnPercent }) => percent(expectedReturnPercent)],
];

function describeTables(tables: readonly TableReturn[]): string[] {
  if (tables.length === 0) return [];
  const columns = COLUMNS.map(([title, cell], column) => {
    const cells = [title, ...tables.map(cell)];
    const width = cells.reduce((widest, { length }) => Math.max(widest, length), 0);
    return cells.map((text) => (column === 0 ? text.padEnd(width) : text.padStart(width)));
  });
  const rows = Array.from({ length: tables.length + 1 }, (_, row) =>
    columns.map((cells) => cells[row]).join('  '),
  );
  return [...rows, 'Returns are for every 100 first bet; the expected one assumes the best play.', ''];
}

function describeProblem({ code, message, table, round, index, line }: PlacedProblem): string {
  const entry = line !== undefined ? `line ${line}` : index !== undefined ? `entry ${index}` : undefined;
  const place = [table !== undefined && `table ${table}, round ${round ?? 0}`, entry]
    .filter(Boolean)
    .join(', ');
  return `  ${place && `${place}: `}${message} [${code}]`;
}

export function describeAudit(report: AuditReport): string[] {
  const { ok, rounds, entries, restores, receipts, problems, problemCount } = report;
  const lines = describeTables(report.tables);
  if (restores > 0) lines.push(`The log holds ${counted(restores, 'notice')} of a restore from a backup.`);
  if (report.extends !== undefined) {
    lines.push(`It extends the earlier checkpoint of ${counted(report.extends, 'entry', 'entries')}.`);
  }
  if (receipts) {
    const open = receipts.open > 0 ? `, ${number(receipts.open)} for a round that has not been played` : '';
    lines.push(`Receipts: ${number(receipts.matched)} of ${number(receipts.given)} found in the log${open}.`);
  }
  const extent = `${counted(rounds, 'round')} in a log of ${counted(entries, 'entry', 'entries')}`;
  if (ok) {
    const advice = report.isKeyPinned ? '' : ' (pin it with --key)';
    return [...lines, `Signing key: ${report.signingKey}${advice}`, `VERIFIED: ${extent}.`];
  }
  const unshown = problemCount - Math.min(problems.length, PROBLEMS_SHOWN);
  return [
    ...lines,
    `FAILED: ${counted(problemCount, 'problem')} after ${extent}. In order:`,
    ...problems.slice(0, PROBLEMS_SHOWN).map(describeProblem),
    ...(unshown > 0 ? [`  and ${number(unshown)} more`] : []),
  ];
}
