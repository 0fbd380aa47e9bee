import { Body, Param, Query } from '@nestjs/common';
import type { AdminKey, KeySchedule, KeysPage, MasterKeyFacts } from '#protocol/admin';
import type { KeyType } from '#protocol/key-chain';
import { KEY_TYPES, KeyRotation } from '#store/key-rotation';
import { Store } from '#store/store';
import { AdminController } from './admin-controller.js';
import { ChoiceField, WholeField } from './field.js';
import { PageQuery, pageOf } from './paging.js';
import { KEY, MASTER_KEY, SCHEDULE, pageSchema } from './replies.js';
import { AdminRoute } from './route.js';

const MAX_AGE_SECONDS = 10 * 365 * 86_400;
const AGE = 'the age in seconds at which the key is replaced, or null for never';

class Rotation {
  @ChoiceField([...KEY_TYPES, 'master'])
  type!: KeyType | 'master';
}

class ScheduleChange {
  @WholeField(1, MAX_AGE_SECONDS, AGE, { optional: true, nullable: true })
  vrf?: number | null;

  @WholeField(1, MAX_AGE_SECONDS, AGE, { optional: true, nullable: true })
  signing?: number | null;
}

@AdminController('admin/keys')
export class KeysController {
  constructor(
    private readonly store: Store,
    private readonly rotation: KeyRotation,
  ) {}

  @AdminRoute('GET', '', {
    action: 'keys.list',
    role: 'read-only',
    summary: 'List the VRF and signing keys, newest first, with the master key and the schedule',
    returns: pageSchema(KEY, { master: MASTER_KEY, schedule: SCHEDULE }),
  })
  async list(@Query() query: PageQuery): Promise<KeysPage> {
    await this.store.keyring.refresh();
    const { keys, master } = this.rotation;
    return {
      ...pageOf(keys, ({ id }) => id, query),
      master,
      schedule: this.store.keyring.keys.policy.schedule,
    };
  }

  @AdminRoute('POST', 'rotate', {
    action: 'keys.rotate',
    role: 'owner',
    summary: 'Replace a key now. Rounds with a bet finish with the key that they committed to',
    returns: { anyOf: [KEY, MASTER_KEY] },
  })
  rotate(@Body() { type }: Rotation): Promise<AdminKey | MasterKeyFacts> {
    return type === 'master' ? this.rotation.rotateMaster() : this.rotation.rotate(type);
  }

  @AdminRoute('POST', ':id/revoke', {
    action: 'keys.revoke',
    role: 'owner',
    summary: 'Revoke a key: its unlocked rounds are cancelled, and its locked rounds end by timeouts',
    returns: KEY,
  })
  revoke(@Param('id') id: string): Promise<AdminKey> {
    return this.rotation.revoke(id.trim().toLowerCase());
  }

  @AdminRoute('PATCH', 'schedule', {
    action: 'keys.schedule',
    role: 'owner',
    summary: 'Set the age at which each kind of key is replaced',
    returns: SCHEDULE,
  })
  schedule(@Body() changes: ScheduleChange): Promise<KeySchedule> {
    return this.rotation.setSchedule(changes);
  }
}
