import { Cluster } from 'ioredis';
import type { RedisClient } from './redis-client.js';

/** One subscription for each table that this gateway has an audience for, renewed after every reconnection. */
export class Subscriptions {
  private readonly listeners = new Map<string, (message: string) => void>();
  private readonly confirmed = new Set<string>();

  constructor(private readonly redis: RedisClient) {
    redis.on(redis instanceof Cluster ? 'smessage' : 'message', (channel: string, message: string) => {
      this.listeners.get(channel)?.(message);
    });
    redis.on('close', () => {
      this.confirmed.clear();
    });
    redis.on('ready', () => {
      for (const channel of this.listeners.keys()) void this.renew(channel);
    });
  }

  has(channel: string): boolean {
    return this.confirmed.has(channel);
  }

  /** Never rejects: a subscription that fails is tried again by `renew`. */
  async add(channel: string, listener: (message: string) => void): Promise<void> {
    this.listeners.set(channel, listener);
    await this.subscribe(channel);
  }

  /** Subscribes again, then rings the listener, since messages may have been missed. */
  async renew(channel: string): Promise<void> {
    await this.subscribe(channel);
    this.listeners.get(channel)?.('');
  }

  remove(channel: string): void {
    this.listeners.delete(channel);
    this.confirmed.delete(channel);
    const { redis } = this;
    // If the connection is down, so is the subscription.
    (redis instanceof Cluster ? redis.sunsubscribe(channel) : redis.unsubscribe(channel)).catch(
      () => undefined,
    );
  }

  private async subscribe(channel: string): Promise<void> {
    const { redis } = this;
    try {
      await (redis instanceof Cluster ? redis.ssubscribe(channel) : redis.subscribe(channel));
      if (this.listeners.has(channel)) this.confirmed.add(channel);
    } catch {
      this.confirmed.delete(channel);
    }
  }
}
