import type { VNode } from 'preact';
import { pinItem } from '#client/client';
import { FairnessError } from '#client/errors';
import { RefusalError } from '#protocol/errors';
import { Confirm } from '../parts/dialog.js';
import { Icon } from '../parts/icon.js';
import { messageOf } from '../parts/words.js';
import { forgetToken, isFromOperator } from '../room/identity.js';
import type { Room } from '../room/room.js';

interface ObstacleProps {
  readonly room: Room;
  readonly error: Error;
  readonly wasConnected: boolean;
}

/** Stands in for the lobby or a table when connecting again would not help. */
export function Obstacle({ room, error, wasConnected }: ObstacleProps): VNode {
  const retryAfter = (step?: () => void) => () => {
    step?.();
    void room.enter();
  };
  const pin = pinItem(location.origin);
  const isUnfair = error instanceof FairnessError;
  const breaksPin = isUnfair && !wasConnected && localStorage.getItem(pin) !== null;
  const isBadToken =
    error instanceof RefusalError && ['auth.invalid', 'auth.expired', 'auth.guests-off'].includes(error.code);

  let title = isUnfair ? 'This service cannot be trusted' : 'The connection was refused';
  if (breaksPin) title = 'This is not the house that you played with';
  if (isBadToken) title = 'Your sign-in no longer works';
  return (
    <section class={`panel empty stack ${isUnfair ? 'bad' : 'warn'}`} role="alert">
      <Icon name={isUnfair ? 'failed' : 'degraded'} />
      <h1>{title}</h1>
      <p class="muted">{messageOf(error)}</p>
      {breaksPin && (
        <p class="muted">
          Your browser pinned that key on an earlier visit. The service has been set up afresh since, or
          someone is posing as it.
        </p>
      )}
      {isBadToken && (
        <p class="muted">
          {isFromOperator()
            ? "Go back to the operator's site and follow its link again."
            : 'The service does not accept the guest that this browser remembers. Guests expire after a long absence, or the service was set up afresh.'}
        </p>
      )}
      <div class="row">
        <button onClick={retryAfter()}>Try again</button>
        {isBadToken && (
          <button class="primary" onClick={retryAfter(forgetToken)}>
            Continue signed out
          </button>
        )}
        {breaksPin && (
          <Confirm
            label="Forget the old key"
            question="Trust the new key?"
            onConfirm={retryAfter(() => localStorage.removeItem(pin))}
          >
            Do this only if you know that the service was set up afresh. Your receipts stay in History.
          </Confirm>
        )}
      </div>
    </section>
  );
}
