import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { PRESETS } from '#games/blackjack/rules';
import { GAME_NAMES } from '#games/catalog';
import type { AdminTable } from '#protocol/admin';
import { plainChips, typedChips } from '../parts/chips.js';
import { Dialog } from '../parts/dialog.js';
import { ChoiceField, Form, TextField, type FormValues } from '../parts/form.js';
import { messageOf } from '../parts/words.js';
import type { Desk } from './desk.js';

const asChoices = (values: readonly string[]): Record<string, string> =>
  Object.fromEntries(values.map((value) => [value, value]));

function amountIn(label: string, text: string | undefined): number | undefined {
  const amount = text === undefined ? undefined : typedChips(text);
  if (text !== undefined && amount === undefined)
    throw new Error(`the ${label} must be an amount such as 1000 or 2.50`);
  return amount;
}

function bodyOf({ id, name, seats, minBet, maxBet, ...chosen }: FormValues): object {
  return {
    ...chosen,
    id: id?.trim(),
    name: name?.trim(),
    seats: seats === undefined ? undefined : Number(seats),
    minBet: amountIn('smallest bet', minBet),
    maxBet: amountIn('largest bet', maxBet),
  };
}

/** Opens a table, or changes the one given. Whatever is left blank stays as it is. */
export function TableForm({
  desk,
  table,
  onClose,
}: {
  desk: Desk;
  table: AdminTable | undefined;
  onClose: () => void;
}): VNode {
  const [error, setError] = useState<unknown>();
  const config = table?.nextConfig ?? table?.config;
  const save = async (values: FormValues): Promise<void> => {
    if (table)
      await desk.change(
        'PATCH',
        `tables/${table.id}`,
        bodyOf(values),
        'The change applies from the next commitment on.',
      );
    else await desk.change('POST', 'tables', bodyOf(values), 'The table is open.');
  };
  const unchosen = { '': table ? 'As now' : 'The default' };
  return (
    <Dialog title={table ? `Change table ${table.id}` : 'Open a table'} onClose={onClose}>
      <Form onValues={(values) => void save(values).then(onClose, setError)}>
        <div class="fields">
          {!table && <TextField name="id" label="Id, for its link" />}
          {!table && <ChoiceField name="game" label="Game" choices={asChoices(GAME_NAMES)} />}
          <TextField name="name" label="Name" initial={config?.name} />
          <TextField name="seats" label="Seats" initial={config && String(config.seats)} />
          <TextField
            name="minBet"
            label="Smallest bet, in chips"
            initial={config && plainChips(config.minBet)}
          />
          <TextField
            name="maxBet"
            label="Largest bet, in chips"
            initial={config && plainChips(config.maxBet)}
          />
          <ChoiceField
            name="scheme"
            label="Scheme"
            choices={{ ...unchosen, vrf: 'VRF', 'seed-hash': 'Seed hash' }}
          />
          <ChoiceField
            name="entropy"
            label="Entropy"
            choices={{ ...unchosen, players: "Players' seeds", beacon: 'Public beacon' }}
          />
          {(config?.game ?? 'blackjack') === 'blackjack' && (
            <ChoiceField
              name="rules"
              label="Blackjack rules"
              choices={{ ...unchosen, ...asChoices(Object.keys(PRESETS)) }}
            />
          )}
        </div>
        {error !== undefined && (
          <p class="bad" role="alert">
            {messageOf(error)}
          </p>
        )}
        <button class="primary">Save</button>
      </Form>
    </Dialog>
  );
}
