import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ROLES, type Page, type Role } from '#protocol/admin';
import { call } from '../parts/api.js';
import { useLoaded } from '../parts/hooks.js';
import { Icon } from '../parts/icon.js';
import { messageOf } from '../parts/words.js';

/** What each part of the console works with. Paths are under /admin. */
export interface Desk {
  readonly token: string;
  readonly role: Role;
  /** Counts the changes made, so that lists load again after each. */
  readonly changes: number;
  /** Throws a refusal. `done` is told to the admin. */
  readonly change: (method: string, path: string, body: object, done: string) => Promise<void>;
  /** A POST that tells the admin of a refusal too. */
  readonly order: (path: string, body: object, done: string) => void;
}

export function may({ role }: Desk, lowest: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(lowest);
}

export function read<Reply>(
  { token }: Desk,
  path: string,
  query: Record<string, string | undefined> = {},
): Promise<Reply> {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return call('GET', `/admin/${path}?${new URLSearchParams(given).toString()}`, token);
}

interface PagedProps<Listed> {
  readonly desk: Desk;
  readonly path: string;
  readonly children: (page: Listed) => VNode;
}

export function Paged<Listed extends Page<unknown>>({ desk, path, children }: PagedProps<Listed>): VNode {
  const [starts, setStarts] = useState<readonly string[]>([]);
  const { value: page, error } = useLoaded(
    () => read<Listed>(desk, path, { after: starts.at(-1) }),
    [starts, desk.changes],
  );
  if (!page) return <Waiting error={error} />;
  const { next, items } = page;
  return (
    <>
      {items.length > 0 ? children(page) : <p class="muted">There is nothing here yet.</p>}
      {(starts.length > 0 || next !== null) && (
        <div class="row end">
          <button disabled={starts.length === 0} onClick={() => setStarts(starts.slice(0, -1))}>
            <Icon name="back" /> Back
          </button>
          <button disabled={next === null} onClick={() => next !== null && setStarts([...starts, next])}>
            More <Icon name="next" />
          </button>
        </div>
      )}
    </>
  );
}

export function Waiting({ error }: { error: unknown }): VNode {
  return error ? (
    <p class="bad" role="alert">
      {messageOf(error)}
    </p>
  ) : (
    <p class="muted">Loading…</p>
  );
}
