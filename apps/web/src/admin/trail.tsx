import type { VNode } from 'preact';
import type { Page } from '#protocol/admin';
import { Grid } from '../parts/grid.js';
import { moment } from '../parts/words.js';
import { Paged, type Desk } from './desk.js';

interface Entry {
  readonly unixMs: number;
  readonly actor: string;
  readonly action: string;
  readonly target?: string;
  readonly outcome: string;
  readonly details?: object;
}

function cells({ unixMs, actor, action, target, outcome, details }: Entry): (VNode | string | undefined)[] {
  return [
    <b>{action}</b>,
    <bdi>{target ?? '–'}</bdi>,
    actor,
    moment(unixMs),
    <span class={`tag ${outcome === 'ok' ? 'good' : 'bad'}`}>{outcome}</span>,
    details && (
      <details>
        <summary>Details</summary>
        <code>{JSON.stringify(details)}</code>
      </details>
    ),
  ];
}

export function Trail({ desk }: { desk: Desk }): VNode {
  return (
    <div class="panel stack">
      <h2>Admin changes and refusals</h2>
      <Paged<Page<Entry>> desk={desk} path="trail">
        {({ items }) => (
          <Grid
            label="The trail"
            heads={['Action', 'Target', 'By', 'When', 'Outcome', '']}
            rows={items.map(cells)}
            folds
          />
        )}
      </Paged>
    </div>
  );
}
