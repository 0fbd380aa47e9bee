import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '#audit/counted';
import { MAX_ADMIN_PAGE, type LedgerReport, type Page } from '#protocol/admin';
import { Finding } from '../fairness/finding.js';
import { chips, signedChips, toneOf } from '../parts/chips.js';
import { useLoaded } from '../parts/hooks.js';
import { percent } from '../parts/words.js';
import { BarChart } from './bar-chart.js';
import { read, Waiting, type Desk } from './desk.js';

interface Day {
  readonly day: string;
  rounds: number;
  turnover: number;
  houseResult: number;
}

const DAYS = 14;
const DAY_MS = 86_400_000;

/** The service counts by day and table. */
async function lastDays(desk: Desk): Promise<Day[]> {
  const days = Array.from({ length: DAYS }, (_, index) => {
    const day = new Date(Date.now() - (DAYS - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    return { day, rounds: 0, turnover: 0, houseResult: 0 };
  });
  let after: string | undefined;
  do {
    const page = await read<Page<Day>>(desk, 'reports/daily', {
      from: days[0]?.day,
      limit: String(MAX_ADMIN_PAGE),
      after,
    });
    for (const { day, rounds, turnover, houseResult } of page.items) {
      const sum = days.find((known) => known.day === day);
      if (!sum) continue;
      sum.rounds += rounds;
      sum.turnover += turnover;
      sum.houseResult += houseResult;
    }
    after = page.next ?? undefined;
  } while (after !== undefined);
  return days;
}

function Ledger({ desk }: { desk: Desk }): VNode {
  const [checks, setChecks] = useState(0);
  const { value, error } = useLoaded(
    () => (checks > 0 ? read<LedgerReport>(desk, 'ledger/check') : undefined),
    [checks],
  );
  return (
    <section class="panel stack">
      <div class="row apart">
        <h2>The books</h2>
        <button onClick={() => setChecks(checks + 1)}>Check that they balance</button>
      </div>
      {checks > 0 && !value && <Waiting error={error} />}
      {value && (
        <Finding
          status={value.ok ? 'verified' : 'failed'}
          title={value.ok ? 'The books balance' : 'The books do not balance'}
          text={`${counted(value.wallets, 'wallet')} and ${counted(value.tables, 'table')} were checked.`}
          reasons={value.problems.map(({ message }) => message)}
        />
      )}
    </section>
  );
}

export function Overview({ desk }: { desk: Desk }): VNode {
  const { value: days, error } = useLoaded(() => lastDays(desk), [desk.changes]);
  if (!days) return <Waiting error={error} />;
  const sum = (field: Exclude<keyof Day, 'day'>): number =>
    days.reduce((total, day) => total + day[field], 0);
  const [turnover, house] = [sum('turnover'), sum('houseResult')];
  const charts = [
    {
      title: 'Rounds',
      field: 'rounds',
      show: (count: number) => count.toLocaleString('en-US'),
      remark: `In the last ${DAYS} days, by UTC`,
    },
    { title: 'Turnover', field: 'turnover', show: chips, remark: 'Chips staked' },
    {
      title: 'House result',
      field: 'houseResult',
      show: signedChips,
      remark: turnover > 0 ? `${percent(house / turnover)} of turnover` : 'Stakes less payouts',
    },
  ] as const;
  return (
    <>
      <div class="figures">
        {charts.map(({ title, field, show, remark }) => (
          <section key={field} class="panel figure" aria-label={title}>
            <h2>{title}</h2>
            <b class={field === 'houseResult' ? toneOf(house) : ''}>{show(sum(field))}</b>
            <p class="muted small">{remark}</p>
            <BarChart
              bars={days.map((day) => ({ label: day.day, value: day[field] }))}
              show={show}
              isSigned={field === 'houseResult'}
            />
          </section>
        ))}
      </div>
      <Ledger desk={desk} />
    </>
  );
}
