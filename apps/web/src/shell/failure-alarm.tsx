import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Verdict } from '#client/evidence';
import { VerdictDialog } from '../fairness/verdict.js';
import { Confirm } from '../parts/dialog.js';
import { Icon } from '../parts/icon.js';
import { sentence } from '../parts/words.js';
import type { Room } from '../room/room.js';

export function FailureAlarm({ room, verdict }: { room: Room; verdict: Verdict }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <section class="alarm" aria-label="Failed round">
      <Icon name="failed" />
      <div role="alert">
        <h2>
          Round {verdict.round} at {verdict.table} failed its check. Betting is stopped.
        </h2>
        <p>{sentence(verdict.reasons[0] ?? '')}</p>
      </div>
      <div class="row">
        <button onClick={() => setOpen(true)}>See the evidence</button>
        <Confirm label="Allow betting" question="Bet here again?" onConfirm={() => room.allowBetting()}>
          An honest service never fails a check. Download the receipt first: it is signed by the house.
        </Confirm>
      </div>
      {isOpen && <VerdictDialog verdict={verdict} onClose={() => setOpen(false)} />}
    </section>
  );
}
