import type { VNode } from 'preact';
import type { AdminKey, KeysPage } from '#protocol/admin';
import { Confirm } from '../parts/dialog.js';
import { Grid } from '../parts/grid.js';
import { duration, moment } from '../parts/words.js';
import { may, Paged, type Desk } from './desk.js';

const KINDS = {
  vrf: {
    title: 'VRF key',
    name: 'VRF key',
    effect:
      'Commitments with no bet yet are replaced. Every other round finishes with the key that it committed to.',
  },
  signing: {
    title: 'Signing key',
    name: 'signing key',
    effect: "The old key signs its successor, so players' browsers follow by themselves.",
  },
  master: {
    title: 'Master key',
    name: 'master key',
    effect: 'Every secret in Redis is sealed again. Back up the master key file afterwards.',
  },
} as const;

const TONES = { current: 'good', retired: 'muted', revoked: 'bad' };

const ageOf = (createdAt: string): string => duration(Date.now() - Date.parse(createdAt));

function CurrentKey({ desk, page, type }: { desk: Desk; page: KeysPage; type: keyof typeof KINDS }): VNode {
  const { title, name, effect } = KINDS[type];
  const key =
    type === 'master'
      ? page.master
      : page.items.find((item) => item.type === type && item.status === 'current');
  const seconds = type === 'master' ? null : page.schedule[type];
  return (
    <section class="panel figure" aria-label={title}>
      <h2>{title}</h2>
      {key && <b>{ageOf(key.createdAt)} old</b>}
      <p class="muted small">
        {seconds === null ? 'Rotated by hand only' : `Rotated every ${duration(seconds * 1000)}`}
      </p>
      {may(desk, 'owner') && (
        <Confirm
          label="Rotate"
          question={`Rotate the ${name}?`}
          onConfirm={() => desk.order('keys/rotate', { type }, `The ${name} is rotated.`)}
        >
          {effect}
        </Confirm>
      )}
    </section>
  );
}

export function Keys({ desk }: { desk: Desk }): VNode {
  const cells = ({ id, type, status, createdAt }: AdminKey): (VNode | string | false)[] => [
    <code>{id}</code>,
    KINDS[type].title,
    <span class={`tag ${TONES[status]}`}>{status}</span>,
    <span title={moment(createdAt)}>{ageOf(createdAt)}</span>,
    status !== 'revoked' && may(desk, 'owner') && (
      <Confirm
        label="Revoke"
        question={`Revoke key ${id}?`}
        onConfirm={() => desk.order(`keys/${id}/revoke`, {}, 'The key is revoked.')}
      >
        This is for a key that may have leaked. Its unlocked rounds are cancelled, and its locked rounds end
        by timeouts. It cannot be undone.
      </Confirm>
    ),
  ];
  return (
    <Paged<KeysPage> desk={desk} path="keys">
      {(page) => (
        <>
          <div class="figures">
            {(['vrf', 'signing', 'master'] as const).map((type) => (
              <CurrentKey key={type} desk={desk} page={page} type={type} />
            ))}
          </div>
          <div class="panel">
            <Grid
              label="Keys"
              heads={['Key', 'Kind', 'Status', 'Age', '']}
              rows={page.items.map(cells)}
              ids={page.items.map(({ id }) => id)}
              folds
            />
          </div>
        </>
      )}
    </Paged>
  );
}
