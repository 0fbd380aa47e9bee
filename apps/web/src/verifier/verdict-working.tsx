import type { VNode } from 'preact';
import type { Verdict } from '#client/evidence';
import { useLoaded } from '../parts/hooks.js';
import { messageOf } from '../parts/words.js';
import { checker } from './checker.js';
import { RoundWorking } from './round-working.js';

export function VerdictWorking({ verdict: { record, bet } }: { verdict: Verdict }): VNode {
  const { value, error } = useLoaded(() => checker('records', new Blob([JSON.stringify(record)])), [record]);
  if (value?.shown)
    return <RoundWorking round={value.shown} explanation={value.explanation} ownSeat={bet?.seat} />;
  if (error) return <p class="bad">{messageOf(error)}</p>;
  return (
    <p class="muted">
      {value ? 'The record cannot be read, so there are no steps to show.' : 'Working it out…'}
    </p>
  );
}
