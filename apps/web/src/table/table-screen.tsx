import './table.css';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Verdict } from '#client/evidence';
import type { BetRequest, Table } from '#client/table';
import { FairnessPanel } from '../fairness/fairness-panel.js';
import { VerdictBadge, VerdictDialog } from '../fairness/verdict.js';
import { gameView } from '../games/catalog.js';
import type { SceneProps } from '../games/game-view.js';
import { Dialog } from '../parts/dialog.js';
import { useChanges, useLoaded, usePreference, useRedraw, useTitle } from '../parts/hooks.js';
import { Icon } from '../parts/icon.js';
import { messageOf } from '../parts/words.js';
import type { Room } from '../room/room.js';
import { tablePath, takeSeat } from '../room/seating.js';
import type { ScreenProps } from '../shell/app.js';
import { Dock } from './dock.js';
import { ShareButton } from './share-button.js';
import { useStage } from './stage.js';
import { limitsOf, schemeOf } from './terms.js';

function TableBar({ room, table }: { room: Room; table: Table }): VNode {
  const { config, nextConfig } = table.view;
  const [showsRules, setShowsRules] = useState(false);
  const leave = (): void =>
    void room.attempt(async () => {
      await table.leave();
      if (location.hash === tablePath(table.id)) location.hash = '#/';
    });
  return (
    <div class="table-bar">
      <div>
        <h1>{config.name}</h1>
        <p class="muted small">
          Bets {limitsOf(config)} · {schemeOf(config)}
          {nextConfig && <span class="warn"> · The terms change after this round</span>}
        </p>
      </div>
      <button class="square" aria-label="Rules" title="Rules" onClick={() => setShowsRules(true)}>
        <Icon name="book" />
      </button>
      <ShareButton room={room} id={table.id} />
      {table.seat && (
        <button disabled={table.seat.leaving !== undefined} onClick={leave}>
          Leave
        </button>
      )}
      {showsRules && (
        <Dialog title="Rules of this table" onClose={() => setShowsRules(false)}>
          <ul class="rules">
            {gameView(config.game)
              .explain(config.rules)
              .map((rule) => (
                <li key={rule}>{rule}</li>
              ))}
            <li>You have {config.clocks.moveMs / 1000} seconds for each move.</li>
          </ul>
        </Dialog>
      )}
    </div>
  );
}

/** Runs one command at a time, so that an impatient second press is not a second move. */
function useCommands(room: Room): [isBusy: boolean, run: (action: () => Promise<unknown>) => void] {
  const isBusy = useRef(false);
  const redraw = useRedraw();
  const mark = (busy: boolean): void => {
    isBusy.current = busy;
    redraw();
  };
  const run = (action: () => Promise<unknown>): void => {
    if (isBusy.current) return;
    mark(true);
    void room.attempt(action).then(() => mark(false));
  };
  return [isBusy.current || room.client?.state !== 'connected', run];
}

function LiveTable({ room, table }: { room: Room; table: Table }): VNode {
  useChanges(table);
  const { config, status } = table.view;
  const { turn } = table;
  useTitle(turn ? `Your move · ${config.name}` : config.name);
  const stage = useStage(table, room.client?.player);
  const [isBusy, run] = useCommands(room);
  const [seedText, setSeedText] = usePreference('seed-text', '');
  const [opened, setOpened] = useState<Verdict>();
  const { Scene } = gameView(config.game);

  const maySit = !table.seat && status === 'open' && !room.failure;
  const scene: SceneProps = {
    table,
    stage,
    turn,
    isBusy,
    onMove: (move) => !isBusy && run(() => table.act(move)),
    onSit: maySit ? (seat) => run(() => takeSeat(room, table.id, config, seat)) : undefined,
  };
  const bet = (request: BetRequest): void => {
    room.prepareJudge();
    room.tell(undefined);
    run(() => table.bet({ ...request, seedText }));
  };
  // A verdict tells the result, so it waits for the dealer's last card.
  const verdicts = room.verdicts.filter(
    (verdict) => verdict.table === table.id && !(stage.state === 'ending' && verdict.round === stage.round),
  );
  // A kept receipt may be of an earlier round that had the same number.
  const isOfStage = ({ round, status, record }: Verdict): boolean =>
    round === stage.round && (status === 'failed' || record.result === stage.result);
  const current = stage.state === 'ended' ? verdicts.find(isOfStage) : undefined;
  return (
    <div class="table-screen">
      <TableBar room={room} table={table} />
      <div class="play-area">
        <Scene {...scene} />
        <Dock {...scene} room={room} run={run} onBet={bet}>
          {current && <VerdictBadge verdict={current} onOpen={setOpened} />}
        </Dock>
      </div>
      <FairnessPanel
        table={table}
        verdicts={verdicts}
        seedText={seedText}
        onSeedText={setSeedText}
        onOpen={setOpened}
      />
      {opened && <VerdictDialog verdict={opened} onClose={() => setOpened(undefined)} />}
    </div>
  );
}

export function TableScreen({ room, detail: id }: ScreenProps): VNode {
  const { value: table, error } = useLoaded(() => room.showTable(id), [room.client, id]);
  if (table) return <LiveTable room={room} table={table} />;
  if (!error) return <p class="empty muted">Walking over to the table…</p>;
  return (
    <section class="panel empty stack">
      <h1>This table cannot be opened</h1>
      <p class="muted">{messageOf(error)}</p>
      <a class="button primary" href="#/">
        See all tables
      </a>
    </section>
  );
}
