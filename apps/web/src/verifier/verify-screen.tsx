import type { VNode } from 'preact';
import { useLoaded, useTitle } from '../parts/hooks.js';
import { Icon } from '../parts/icon.js';
import type { ScreenProps } from '../shell/app.js';
import { checker } from './checker.js';
import { serviceKeys } from './service-keys.js';
import { Verifier } from './verifier.js';

export function VerifyScreen({ room: { client } }: ScreenProps): VNode {
  useTitle('Verify');
  const { value: known } = useLoaded(() => client && serviceKeys(client), [client, client?.keys.length]);
  return (
    <div class="narrow stack">
      <div class="row apart">
        <h1>Verify a round</h1>
        <a class="button" href="verifier.html" download="cutcard-verifier.html">
          <Icon name="download" /> Offline verifier
        </a>
      </div>
      <p class="muted">
        All of it is worked out in your browser, and nothing is sent. The offline verifier is one file that
        needs no server.
      </p>
      <Verifier check={checker} known={known} />
    </div>
  );
}
