import type { IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import { Store } from '#store/store';
import { clientAddress, isLoopback, networkOf } from './address.js';
import { Bucket } from './bucket.js';
import { LimitSettings } from './limit-settings.js';
import { hostnameOf } from './origins.js';

const FORGET_PAUSE_MS = 10_000;

/** Past this many addresses, new ones share one allowance. */
const MAX_VISITORS = 100_000;

/** What one address has used on this gateway. */
export interface Visitor {
  connections: number;
  shutUntilMs: number;
  readonly requests: Bucket;
  readonly commands: Bucket;
  readonly guests: Bucket;
}

@Injectable()
export class Visitors {
  private readonly byNetwork = new Map<string, Visitor>();

  constructor(
    private readonly limits: LimitSettings,
    store: Store,
  ) {
    store.every(FORGET_PAUSE_MS, () => {
      this.forgetIdle();
      return undefined;
    });
  }

  /** Undefined for a client on this machine that came through no proxy, which has no limits by address. */
  behind({ socket, headers }: IncomingMessage): Visitor | undefined {
    const peer = socket.remoteAddress ?? '';
    const forwardedFor = headers['x-forwarded-for']?.toString();
    const isForwarded = (forwardedFor ?? headers.forwarded ?? headers['x-real-ip']) !== undefined;
    if (!isForwarded && isLoopback(peer) && isLoopback(hostnameOf(headers.host))) return undefined;

    let network = networkOf(clientAddress(peer, forwardedFor, this.limits.isProxy));
    if (this.byNetwork.size >= MAX_VISITORS && !this.byNetwork.has(network)) network = '';
    let visitor = this.byNetwork.get(network);
    if (!visitor) {
      visitor = {
        connections: 0,
        shutUntilMs: 0,
        requests: new Bucket(this.limits.requestsPerAddress),
        commands: new Bucket(this.limits.commandsPerAddress),
        guests: new Bucket(this.limits.guestsPerAddress),
      };
      this.byNetwork.set(network, visitor);
    }
    return visitor;
  }

  private forgetIdle(): void {
    const nowMs = performance.now();
    for (const [network, { connections, requests, commands, guests }] of this.byNetwork) {
      if (connections === 0 && [requests, commands, guests].every((bucket) => bucket.isFull(nowMs))) {
        this.byNetwork.delete(network);
      }
    }
  }
}
