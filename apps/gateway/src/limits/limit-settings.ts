import { Injectable } from '@nestjs/common';
import { SetupError } from '#store/setup-error';
import { Settings } from '../settings.js';
import { addressRanges, type AddressTest } from './address.js';
import type { Rate } from './bucket.js';

const MOST = 1e9;
const DAY_MS = 86_400_000;

@Injectable()
export class LimitSettings {
  readonly isProxy: AddressTest;
  readonly origins: readonly string[];
  readonly connectionsPerAddress: number;
  readonly requestsPerAddress: Rate;
  readonly guestsPerAddress: Rate;
  readonly commandsPerConnection: Rate;
  readonly commandsPerAddress: Rate;
  readonly guestIdleMs: number;
  readonly emptyTableMs: number;

  constructor({ variables }: Settings) {
    const list = (name: string): string[] | undefined =>
      variables
        .text(name)
        ?.split(/[\s,]+/)
        .filter(Boolean);
    const proxies = 'CUTCARD_TRUSTED_PROXIES';
    this.isProxy = addressRanges(proxies, list(proxies) ?? ['127.0.0.0/8', '::1']);
    this.origins = (variables.httpUrls('CUTCARD_ORIGINS') ?? []).map(originOf);
    this.connectionsPerAddress = variables.integer('CUTCARD_CONNECTIONS_PER_ADDRESS', 1, MOST) ?? 256;
    const requests = variables.integer('CUTCARD_REQUESTS_PER_SECOND', 1, MOST) ?? 100;
    this.requestsPerAddress = { perSecond: requests, burst: 5 * requests };
    const guests = variables.integer('CUTCARD_GUESTS_PER_HOUR', 1, MOST) ?? 100;
    this.guestsPerAddress = { perSecond: guests / 3_600, burst: guests };
    const commands = variables.integer('CUTCARD_COMMANDS_PER_SECOND', 10, MOST) ?? 100;
    this.commandsPerConnection = { perSecond: commands, burst: 2 * commands };
    this.commandsPerAddress = { perSecond: 10 * commands, burst: 20 * commands };
    this.guestIdleMs = (variables.integer('CUTCARD_GUEST_IDLE_DAYS', 1, 36_500) ?? 30) * DAY_MS;
    this.emptyTableMs = (variables.integer('CUTCARD_EMPTY_TABLE_SECONDS', 1, MOST) ?? 300) * 1000;
  }
}

function originOf(url: string): string {
  const { origin, hostname } = new URL(url);
  if (!hostname.includes('*')) return origin;
  throw new SetupError(`CUTCARD_ORIGINS must name each origin in full, not ${JSON.stringify(url)}`);
}
