import type { VNode } from 'preact';
import { chipColour } from '../parts/chip-stack.js';
import { chips } from '../parts/chips.js';
import type { Room } from '../room/room.js';
import logo from './logo.svg';

const SCREENS = { '': 'Tables', history: 'History', verify: 'Verify' };

function connectionOf({ client, obstacle }: Room): [tone: string, words: string] {
  if (obstacle) return ['bad', 'Disconnected'];
  if (!client) return ['warn', 'Connecting…'];
  return client.state === 'connected' ? ['good', 'Connected'] : ['warn', 'Reconnecting…'];
}

export function Header({ room, screen }: { room: Room; screen: string }): VNode {
  const { account } = room;
  const [tone, words] = connectionOf(room);
  return (
    <header class="masthead">
      <a class="brand" href="#/">
        <img src={logo} alt="" width="30" height="30" />
        <span>Cutcard</span>
      </a>
      <nav class="tabs" aria-label="Main">
        {Object.entries(SCREENS).map(([name, label]) => (
          <a key={name} href={`#/${name}`} aria-current={name === screen ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <p class={`connection ${tone}`} role="status">
        <span>{words}</span>
      </p>
      {account && (
        <p class="wallet">
          <bdi>{account.name}</bdi>
          <i class="chip" style={{ '--chip': chipColour(500) }} />
          <span class="unseen">Wallet:</span>
          <b title="Your wallet. Chips at tables are not in it.">{chips(account.balance)}</b>
        </p>
      )}
    </header>
  );
}
