import type { VNode } from 'preact';
import { Icon } from '../parts/icon.js';
import type { Room } from '../room/room.js';
import { tablePath } from '../room/seating.js';

export function ShareButton({ room, id }: { room: Room; id: string }): VNode {
  const share = async (): Promise<void> => {
    const link = location.origin + location.pathname + tablePath(id);
    try {
      await navigator.clipboard.writeText(link);
      room.tell('The link to this table is copied.');
    } catch {
      // A page on plain HTTP has no clipboard.
      room.tell(`Share this link: ${link}`, true);
    }
  };
  return (
    <button
      class="square"
      aria-label="Copy a link to this table"
      title="Copy a link to this table"
      onClick={() => void share()}
    >
      <Icon name="link" />
    </button>
  );
}
