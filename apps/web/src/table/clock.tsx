import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Table } from '#client/table';
import { useRedraw } from '../parts/hooks.js';

const TICK_MS = 250;
const URGENT_MS = 5_000;

export function useTimeLeft(table: Table, deadline: number): number {
  const redraw = useRedraw();
  useEffect(() => {
    const timer = setInterval(redraw, TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return Math.max(0, deadline - table.now);
}

export function Clock({
  table,
  deadline,
  lengthMs,
}: {
  table: Table;
  deadline: number;
  lengthMs: number;
}): VNode {
  const leftMs = useTimeLeft(table, deadline);
  const seconds = Math.ceil(leftMs / 1000);
  return (
    <span
      class={`clock ${leftMs < URGENT_MS ? 'urgent' : ''}`}
      role="timer"
      aria-label={`${seconds} seconds left`}
      style={{ '--left': leftMs / lengthMs }}
    >
      {seconds > 99 ? `${Math.ceil(seconds / 60)}m` : seconds}
    </span>
  );
}
