import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { BetRequest } from '#client/table';
import type { TableConfig } from '#protocol/table-view';
import { gameView } from '../games/catalog.js';
import { chipColour, DENOMINATIONS } from '../parts/chip-stack.js';
import { chips, plainChips, typedChips } from '../parts/chips.js';
import { usePreference, useShortcuts } from '../parts/hooks.js';
import { limitsOf } from './terms.js';

interface BetFormProps {
  readonly tableId: string;
  readonly config: TableConfig;
  readonly stack: number;
  readonly isBusy: boolean;
  readonly onBet: (request: BetRequest) => void;
}

const RACK_SIZE = 4;

export function BetForm({ tableId, config, stack, isBusy, onBet }: BetFormProps): VNode {
  const { BetOptions, usualOptions, betStep, refuseBet } = gameView(config.game);
  const [last, setLast] = usePreference<BetRequest | undefined>(`bet:${tableId}`, undefined);
  const most = Math.min(config.maxBet, stack - (stack % betStep));
  const [text, setText] = useState(plainChips(Math.min(last?.amount ?? 10 * config.minBet, most)));
  const [options, setOptions] = useState(last?.options ?? usualOptions);
  // The first chip starts a new bet, as on a cleared spot. Later ones add to it.
  const [isStacking, setStacking] = useState(false);
  const amount = typedChips(text);

  let problem: string | undefined;
  if (amount === undefined) problem = 'Type an amount such as 10 or 2.50.';
  else if (amount < config.minBet || amount > config.maxBet) problem = `Bets here are ${limitsOf(config)}.`;
  else if (amount > stack) problem = `You have ${chips(stack)} at this seat.`;
  else if (amount % betStep !== 0) problem = `Bets here go in steps of ${chips(betStep)}.`;
  else problem = refuseBet?.(config.rules, amount, options);

  const bet = (): void => {
    if (amount === undefined || problem !== undefined || isBusy) return;
    setLast({ amount, options });
    onBet({ amount, options });
  };
  const addChip = (value: number): void => {
    setText(plainChips(Math.min(most, value + (isStacking ? (amount ?? 0) : 0))));
    setStacking(true);
  };
  const clear = (): void => {
    setText(plainChips(config.minBet));
    setStacking(false);
  };
  const rack = DENOMINATIONS.filter(
    (value) => value * 5 > config.minBet && value <= config.maxBet && value % betStep === 0,
  ).slice(0, RACK_SIZE);
  useShortcuts({
    b: bet,
    ...Object.fromEntries(rack.map((value, index) => [index + 1, () => addChip(value)])),
  });
  const isRepeat = JSON.stringify(last) === JSON.stringify({ amount, options });

  return (
    <form
      class="bet-form"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        bet();
      }}
    >
      <div class="rack" role="group" aria-label="Chips">
        {rack.map((value) => (
          <button
            key={value}
            type="button"
            class="chip"
            style={{ '--chip': chipColour(value) }}
            aria-label={`Add ${chips(value)}`}
            onClick={() => addChip(value)}
          >
            {value >= 100_000 ? `${value / 100_000}k` : chips(value)}
          </button>
        ))}
        <button type="button" class="quiet" onClick={clear}>
          Reset
        </button>
      </div>
      <label class="field">
        Amount
        <input
          inputMode="decimal"
          autocomplete="off"
          value={text}
          aria-invalid={problem !== undefined}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      {BetOptions && <BetOptions rules={config.rules} options={options} onChange={setOptions} />}
      <button
        class="primary large"
        disabled={problem !== undefined || isBusy}
        aria-keyshortcuts="B"
        // The second half of a double click on the last round's final move is no bet.
        onClick={(event) => event.detail > 1 && event.preventDefault()}
      >
        {isRepeat ? 'Repeat bet' : 'Bet'} <kbd aria-hidden="true">B</kbd>
      </button>
      <p class="warn small" aria-live="polite">
        {problem}
      </p>
    </form>
  );
}
