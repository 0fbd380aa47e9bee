import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AdminPlayer, Page } from '#protocol/admin';
import { chips } from '../parts/chips.js';
import { Confirm } from '../parts/dialog.js';
import { Form, TextField } from '../parts/form.js';
import { Grid } from '../parts/grid.js';
import { useLoaded } from '../parts/hooks.js';
import { moment } from '../parts/words.js';
import { may, Paged, read, Waiting, type Desk } from './desk.js';

function PlayerList({ desk, players }: { desk: Desk; players: readonly AdminPlayer[] }): VNode {
  const cells = ({
    player,
    name,
    subject,
    suspended,
    balance,
    tables,
    createdAt,
  }: AdminPlayer): (VNode | string | false)[] => [
    <>
      <bdi>{name}</bdi> {suspended && <span class="tag bad">suspended</span>}
      <p class="muted">
        <code>{player}</code>
      </p>
    </>,
    subject === null ? 'Guest' : <bdi>{subject}</bdi>,
    chips(balance),
    tables.join(', ') || '–',
    moment(createdAt),
    may(desk, 'cashier') &&
      (suspended ? (
        <button onClick={() => desk.order(`players/${player}/reinstate`, {}, 'The player is reinstated.')}>
          Reinstate
        </button>
      ) : (
        <Confirm
          label="Suspend"
          question={`Suspend ${name}?`}
          onConfirm={() => desk.order(`players/${player}/suspend`, {}, 'The player is suspended.')}
        >
          A locked bet is played out by timeouts, and every stack returns to the wallet.
        </Confirm>
      )),
  ];
  return (
    <Grid
      label="Players"
      heads={['Player', 'Account', 'Wallet', 'Seated at', 'Since', '']}
      rows={players.map(cells)}
      ids={players.map(({ player }) => player)}
      folds
    />
  );
}

function Found({ desk, wanted }: { desk: Desk; wanted: string }): VNode {
  const { value, error } = useLoaded(async () => {
    const { items } = await read<Page<AdminPlayer>>(desk, 'players', { subject: wanted });
    if (items.length > 0) return items;
    if (!/^[\w-]+$/.test(wanted)) throw new Error('there is no such player');
    return [await read<AdminPlayer>(desk, `players/${wanted}`)];
  }, [wanted, desk.changes]);
  return value ? <PlayerList desk={desk} players={value} /> : <Waiting error={error} />;
}

export function Players({ desk }: { desk: Desk }): VNode {
  const [wanted, setWanted] = useState<string>();
  return (
    <div class="panel stack">
      <div class="row apart">
        <h2>Players</h2>
        <Form onValues={(values) => setWanted(values.wanted?.trim())}>
          <div class="search">
            <TextField name="wanted" label="Player id, or their id with you" />
            <button>Find</button>
          </div>
        </Form>
      </div>
      {wanted === undefined ? (
        <Paged<Page<AdminPlayer>> desk={desk} path="players">
          {({ items }) => <PlayerList desk={desk} players={items} />}
        </Paged>
      ) : (
        <Found desk={desk} wanted={wanted} />
      )}
    </div>
  );
}
