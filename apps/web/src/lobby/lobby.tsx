import './lobby.css';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LobbyPage } from '#protocol/events';
import { useTitle } from '../parts/hooks.js';
import { Icon } from '../parts/icon.js';
import { OutOfChips } from '../table/out-of-chips.js';
import type { Room } from '../room/room.js';
import { TableCard } from './table-card.js';

const PAGE_SIZE = 24;

const PROMISES = [
  ['The house goes first', 'Before you bet, it signs a commitment to its half of the shuffle.'],
  ['You cut the cards', 'Your browser adds a secret seed, and reveals it only once the bets are locked.'],
  ['Your browser checks', 'After each round it deals every card again, and tells you if one differs.'],
];

function useLobby(room: Room, after: string | undefined): LobbyPage | undefined {
  const { client } = room;
  const [page, setPage] = useState<LobbyPage>();
  useEffect(() => {
    if (!client) return undefined;
    const stop = client.on('lobby', setPage);
    // A refusal that lasts closes the client, which the room shows.
    client.lobby({ after, limit: PAGE_SIZE }).then(setPage, () => undefined);
    void room.refreshAccount();
    return () => {
      stop();
      client.leaveLobby().catch(() => undefined);
    };
  }, [client, after]);
  return page;
}

export function Lobby({ room }: { room: Room }): VNode {
  useTitle('Tables');
  const [starts, setStarts] = useState<readonly string[]>([]);
  const page = useLobby(room, starts.at(-1));
  const tables = page?.tables.filter(({ status }) => status !== 'closed') ?? [];
  const next = page?.next;
  const { account } = room;
  const isBroke =
    account?.tables.length === 0 &&
    tables.length > 0 &&
    tables.every(({ config }) => config.minBet > account.balance);
  return (
    <div class="lobby">
      <section class="welcome">
        <div>
          <h1>
            Take a seat. <em>Check every card.</em>
          </h1>
          <p class="muted">Shared tables where your own browser verifies each round as you play.</p>
        </div>
        {room.client?.player === undefined && (
          <label class="field">
            Your name at the table (optional)
            <input
              maxLength={40}
              placeholder="Guest"
              autocomplete="nickname"
              defaultValue={room.guestName}
              onInput={(event) => (room.guestName = event.currentTarget.value)}
            />
          </label>
        )}
      </section>
      {isBroke && (
        <div class="panel row apart">
          <OutOfChips room={room} />
        </div>
      )}
      <div class="table-cards">
        {tables.map((table) => (
          <TableCard key={table.id} room={room} table={table} />
        ))}
      </div>
      {tables.length === 0 && (
        <p class="panel empty muted">{page ? 'No table is open here.' : 'Looking for tables…'}</p>
      )}
      {(starts.length > 0 || next) && (
        <div class="row end">
          <button disabled={starts.length === 0} onClick={() => setStarts(starts.slice(0, -1))}>
            <Icon name="back" /> Earlier tables
          </button>
          <button disabled={!next} onClick={() => next && setStarts([...starts, next])}>
            More tables <Icon name="next" />
          </button>
        </div>
      )}
      <ol class="promises">
        {PROMISES.map(([title, text]) => (
          <li key={title}>
            <b>{title}</b>
            <span class="muted">{text}</span>
          </li>
        ))}
      </ol>
      <p class="row end small">
        <a href="verifier.html" download="cutcard-verifier.html">
          Offline verifier
        </a>
        ·<a href="#/admin">Admin console</a>
      </p>
    </div>
  );
}
