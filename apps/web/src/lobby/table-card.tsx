import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { LobbyTable } from '#protocol/events';
import { gameView } from '../games/catalog.js';
import { Icon } from '../parts/icon.js';
import { percent } from '../parts/words.js';
import type { Room } from '../room/room.js';
import { tablePath, takeSeat } from '../room/seating.js';
import { ShareButton } from '../table/share-button.js';
import { limitsOf, schemeOf } from '../table/terms.js';

export function TableCard({ room, table }: { room: Room; table: LobbyTable }): VNode {
  const { id, kind, config, status, seated, spectators, returnToPlayer, withheldRate } = table;
  const { Art, title, summary } = gameView(config.game);
  const [isBusy, setBusy] = useState(false);
  const isSeated = room.account?.tables.includes(id);
  const play = (): void => {
    setBusy(true);
    void room.attempt(() => takeSeat(room, id, config)).then(() => setBusy(false));
  };
  const name = id === kind ? config.name : `${config.name} ${id.split('-').at(-1) ?? ''}`;
  const facts = [
    ['Bets', limitsOf(config)],
    ['Return to player', returnToPlayer === null ? '…' : percent(returnToPlayer)],
    ['Watching', spectators],
    ['Rounds withheld', percent(withheldRate)],
  ];
  return (
    <article class="table-card" aria-label={name}>
      <div class={`table-art ${config.game} ${config.scheme}`}>
        <span class="tag">{schemeOf(config)}</span>
        {status === 'paused' && <span class="tag warn">Paused</span>}
        <div aria-hidden="true">
          <Art />
        </div>
      </div>
      <div class="stack">
        <div>
          <h2>{name}</h2>
          <p class="muted small">
            {[...(name.includes(title) ? [] : [title]), ...summary(config.rules)].join(' · ')}
          </p>
        </div>
        <p class="seat-dots small">
          {Array.from({ length: config.seats }, (_, seat) => (
            <i key={seat} class={seat < seated ? 'taken' : ''} />
          ))}
          {seated} of {config.seats} seats taken
        </p>
        <dl class="facts">
          {facts.map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        <div class="row">
          <button class="primary" disabled={isBusy || (status === 'paused' && !isSeated)} onClick={play}>
            {isSeated ? 'Back to seat' : 'Play'}
          </button>
          {!isSeated && (
            <a class="button" href={tablePath(id)}>
              <Icon name="eye" /> Watch
            </a>
          )}
          <ShareButton room={room} id={id} />
        </div>
      </div>
    </article>
  );
}
