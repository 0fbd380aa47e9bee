import './admin.css';
import type { ComponentType, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AdminToken } from '#protocol/admin';
import { call } from '../parts/api.js';
import { Form } from '../parts/form.js';
import { useLoaded, useTitle } from '../parts/hooks.js';
import { messageOf } from '../parts/words.js';
import type { ScreenProps } from '../shell/app.js';
import type { Desk } from './desk.js';
import { Keys } from './keys.js';
import { Overview } from './overview.js';
import { Players } from './players.js';
import { Tables } from './tables.js';
import { Trail } from './trail.js';

// In this tab only: an admin token should not outlast the visit.
const TOKEN_ITEM = 'cutcard:admin-token';

const PARTS = new Map<string, [label: string, Part: ComponentType<{ desk: Desk }>]>([
  ['', ['Overview', Overview]],
  ['keys', ['Keys', Keys]],
  ['tables', ['Tables', Tables]],
  ['players', ['Players', Players]],
  ['trail', ['Trail', Trail]],
]);

async function identify(token: string): Promise<AdminToken> {
  if (!/^[!-~]+$/.test(token))
    throw new Error('an admin token is one word of letters, digits and underscores');
  const admin = await call<AdminToken>('GET', '/admin/me', token);
  sessionStorage.setItem(TOKEN_ITEM, token);
  return admin;
}

function SignIn({ error, onToken }: { error: unknown; onToken: (token: string) => void }): VNode {
  return (
    <section class="panel sign-in stack">
      <h1>Admin console</h1>
      <p class="muted">
        The first token is in the file <code>admin-token</code> in the service's data directory.
      </p>
      <Form onValues={({ token = '' }) => onToken(token.trim())}>
        <label class="field">
          Admin token
          <input name="token" type="password" autocomplete="off" required />
        </label>
        {error !== undefined && (
          <p class="bad" role="alert">
            {messageOf(error)}
          </p>
        )}
        <button class="primary">Sign in</button>
      </Form>
    </section>
  );
}

export function Console({ room, detail }: ScreenProps): VNode | null {
  useTitle('Admin console');
  const [given, setGiven] = useState({ token: sessionStorage.getItem(TOKEN_ITEM) });
  const [changes, setChanges] = useState(0);
  const { token } = given;
  const { value: admin, error } = useLoaded(() => (token === null ? undefined : identify(token)), [given]);
  if (token === null || error)
    return <SignIn error={error} onToken={(typed) => setGiven({ token: typed })} />;
  if (!admin) return null;

  const reload = (): void => setChanges((count) => count + 1);
  const change: Desk['change'] = async (method, path, body, done) => {
    await call(method, `/admin/${path}`, token, body);
    room.tell(done);
    reload();
  };
  const order: Desk['order'] = (...details) => void room.attempt(() => change('POST', ...details));
  const signOut = (): void => {
    sessionStorage.removeItem(TOKEN_ITEM);
    setGiven({ token: null });
  };
  const Part = PARTS.get(detail)?.[1] ?? Overview;
  return (
    <div class="console stack">
      <div class="row apart">
        <h1>Admin console</h1>
        <div class="row">
          <span class="whose muted small">
            Token <b>{admin.name}</b>, role {admin.role}
          </span>
          <button onClick={reload}>Refresh</button>
          <button onClick={signOut}>Sign out</button>
        </div>
      </div>
      <nav class="tabs" aria-label="Console">
        {[...PARTS].map(([name, [label]]) => (
          <a key={name} href={`#/admin/${name}`} aria-current={name === detail ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <Part desk={{ token, role: admin.role, changes, change, order }} />
    </div>
  );
}
