import type { VNode } from 'preact';
import type { Turn } from '#client/standing';
import type { BlackjackMove, BlackjackView } from '#games/blackjack/view';
import { useLoaded, usePreference, useShortcuts } from '../../parts/hooks.js';
import type { OddsJobs } from '../../workers/odds.worker.js';
import { remote } from '../../workers/remote.js';
import type { SceneProps } from '../game-view.js';

const MOVES: Record<BlackjackMove, { label: string; key: string }> = {
  hit: { label: 'Hit', key: 'H' },
  stand: { label: 'Stand', key: 'S' },
  double: { label: 'Double', key: 'D' },
  split: { label: 'Split', key: 'P' },
  surrender: { label: 'Surrender', key: 'U' },
  insure: { label: 'Take insurance', key: 'I' },
  decline: { label: 'No, play on', key: 'N' },
};

const odds = remote<OddsJobs>(
  () => new Worker(new URL('../../workers/odds.worker.ts', import.meta.url), { type: 'module' }),
);

export function Moves({ turn, isBusy, onMove }: SceneProps<BlackjackView> & { turn: Turn }): VNode {
  const moves = turn.moves as readonly BlackjackMove[];
  const play = turn.play as BlackjackView;
  const [wantsHint, setWantsHint] = usePreference('hint', false);
  const position = JSON.stringify([play.step, play.seats.find(({ seat }) => seat === turn.seat), moves]);
  const { value: hint, error } = useLoaded(
    () => (wantsHint ? odds('suggest', 'blackjack', play.rules, play, turn.seat, moves) : undefined),
    [wantsHint, position],
  );
  useShortcuts(Object.fromEntries(moves.map((move) => [MOVES[move].key.toLowerCase(), () => onMove(move)])));
  const advice = hint ? MOVES[hint as BlackjackMove].label : error ? 'not available' : '…';
  return (
    <>
      <div class="moves">
        {moves.map((move) => (
          <button
            key={move}
            class={`large ${move} ${move === hint ? 'hinted' : ''}`}
            aria-disabled={isBusy}
            aria-keyshortcuts={MOVES[move].key}
            // The second half of a double click would land on whichever button had just appeared.
            onClick={(event) => event.detail < 2 && onMove(move)}
          >
            {MOVES[move].label} <kbd aria-hidden="true">{MOVES[move].key}</kbd>
          </button>
        ))}
      </div>
      <p class="hint small">
        <label class="row muted">
          <input type="checkbox" checked={wantsHint} onChange={() => setWantsHint(!wantsHint)} /> Strategy
          hint
        </label>
        <b aria-live="polite">{wantsHint && advice}</b>
      </p>
    </>
  );
}
