import type { VNode } from 'preact';
import { Confirm } from '../parts/dialog.js';
import { forgetToken, isFromOperator } from '../room/identity.js';
import type { Room } from '../room/room.js';

export function OutOfChips({ room }: { room: Room }): VNode {
  if (isFromOperator()) return <p>You are out of chips. You can add more on the operator's site.</p>;
  const startAgain = (): void => {
    room.guestName = room.account?.name ?? '';
    forgetToken();
    void room.attempt(() => room.signIn());
  };
  return (
    <>
      <p>You are out of chips.</p>
      <Confirm label="Start again" question="Start again with fresh chips?" onConfirm={startAgain}>
        You become a new guest of the same name. Your receipts stay in History.
      </Confirm>
    </>
  );
}
