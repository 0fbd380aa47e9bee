import type { VNode } from 'preact';
import type { Verdict } from '#client/evidence';
import type { Table } from '#client/table';
import { signedChips, toneOf } from '../parts/chips.js';
import { Icon } from '../parts/icon.js';
import { STATUS_WORDS } from './verdict.js';

interface FairnessProps {
  readonly table: Table;
  readonly verdicts: readonly Verdict[];
  readonly seedText: string;
  readonly onSeedText: (text: string) => void;
  readonly onOpen: (verdict: Verdict) => void;
}

const LISTED_ROUNDS = 5;

export function FairnessPanel({ table, verdicts, seedText, onSeedText, onOpen }: FairnessProps): VNode {
  const { round, config } = table.view;
  const { ownBet } = table;
  const isLocked = round?.lock !== undefined;
  return (
    <aside class="fairness panel stack" aria-label="Fairness">
      <h2 class="row">
        <Icon name="shield" /> Fair play
      </h2>
      {round && (
        <ol class="steps">
          <li class="done">
            <b>The house has committed</b>
            <span>Its signed promise for round {round.number}:</span>
            <code>{round.commitmentHash}</code>
          </li>
          <li class={ownBet ? 'done' : ''}>
            <b>{ownBet ? 'Your seed is sealed in your bet' : 'You add a secret seed'}</b>
            <label class="field">
              {ownBet ? 'Your words for the next one' : 'Mix in your own words, if you like'}
              <input
                maxLength={200}
                autocomplete="off"
                spellcheck={false}
                placeholder="lucky-seven"
                value={seedText}
                onInput={(event) => onSeedText(event.currentTarget.value)}
              />
            </label>
          </li>
          <li class={isLocked ? 'done' : ''}>
            <b>{isLocked ? 'The bets are locked' : 'The bets get locked'}</b>
            <span>
              {config.entropy === 'beacon'
                ? 'A public beacon that nobody can foresee completes the deal.'
                : 'Only then are the seeds revealed.'}
            </span>
          </li>
          <li>
            <b>Your browser checks the result</b>
          </li>
        </ol>
      )}
      {verdicts.length > 0 && (
        <ul class="verdicts" aria-label="Latest rounds">
          {verdicts.slice(0, LISTED_ROUNDS).map((verdict, index) => {
            const { status, bet } = verdict;
            return (
              <li key={index}>
                <button class={status} onClick={() => onOpen(verdict)}>
                  <Icon name={status} />
                  <span>
                    #{verdict.round}{' '}
                    {verdict.cancelled && status === 'verified' ? 'Cancelled' : STATUS_WORDS[status]}
                  </span>
                  {bet && (
                    <b class={toneOf(bet.payout - bet.staked)}>{signedChips(bet.payout - bet.staked)}</b>
                  )}
                  <Icon name="next" />
                </button>
              </li>
            );
          })}
        </ul>
      )}
    </aside>
  );
}
