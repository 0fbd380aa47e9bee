import './shell.css';
import type { ComponentType, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { Lobby } from '../lobby/lobby.js';
import { useChanges, useLoaded } from '../parts/hooks.js';
import { Icon } from '../parts/icon.js';
import type { Room } from '../room/room.js';
import { tablePath } from '../room/seating.js';
import { TableScreen } from '../table/table-screen.js';
import { FailureAlarm } from './failure-alarm.js';
import { Header } from './header.js';
import { Obstacle } from './obstacle.js';

export interface ScreenProps {
  readonly room: Room;
  /** What follows the screen's name in the address. */
  readonly detail: string;
}

const NOTICE_MS = 4_000;

/** Screens that a table's first load does without. */
const LATER = new Map<string, () => Promise<ComponentType<ScreenProps>>>([
  ['history', async () => (await import('../history/history.js')).History],
  ['verify', async () => (await import('../verifier/verify-screen.js')).VerifyScreen],
  ['admin', async () => (await import('../admin/console.js')).Console],
]);

function Later({ name, ...props }: ScreenProps & { name: string }): VNode | null {
  const { value: Screen, error } = useLoaded(() => LATER.get(name)?.(), [name]);
  if (error) return <p class="panel empty">This screen could not be loaded. Try reloading the page.</p>;
  return Screen ? <Screen {...props} /> : null;
}

function Notice({ room }: { room: Room }): VNode {
  const { notice } = room;
  useEffect(() => {
    const timer = notice?.staysUp === false ? setTimeout(() => room.tell(undefined), NOTICE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div role="alert">
      {notice && (
        <div class="notice">
          <p>{notice.text}</p>
          <button class="quiet square" aria-label="Dismiss" onClick={() => room.tell(undefined)}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}

export function App({ room }: { room: Room }): VNode {
  useChanges(room);
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    addEventListener('hashchange', () => {
      // This also draws the new screen.
      room.tell(undefined);
      scrollTo(0, 0);
      main.current?.focus({ preventScroll: true });
    });
  }, []);
  const [, name = '', detail = ''] = location.hash.split(/[/?]/);
  useEffect(() => {
    if (name !== 'table') room.hideTable();
  }, [name]);

  let screen = <Lobby room={room} />;
  if (LATER.has(name)) screen = <Later name={name} room={room} detail={detail} />;
  else if (room.obstacle) screen = <Obstacle room={room} {...room.obstacle} />;
  else if (name === 'table') screen = <TableScreen key={detail} room={room} detail={detail} />;
  return (
    <>
      <Header room={room} screen={name} />
      {room.failure && <FailureAlarm room={room} verdict={room.failure} />}
      <div role="status">
        {[...room.withTurn]
          .filter(({ id }) => tablePath(id) !== `#/${name}/${detail}`)
          .map(({ id, view }) => (
            <a key={id} class="summons" href={tablePath(id)}>
              It is your move at {view.config.name}
            </a>
          ))}
      </div>
      <main ref={main} tabIndex={-1}>
        {screen}
        <Notice room={room} />
      </main>
    </>
  );
}
