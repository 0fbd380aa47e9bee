import { Cluster, type Redis } from 'ioredis';
import { masterOf, type RedisClient } from './redis-client.js';

interface Subscription {
  readonly shard: number;
  readonly listener: (message: string) => void;
  /** The connection that has confirmed it. */
  on?: Redis;
}

/**
 * One subscription for each table that this gateway has an audience for. Each master gets a connection of its
 * own, which is replaced when it ends, so that it is always known which subscriptions may have missed a message.
 */
export class Subscriptions {
  private readonly byChannel = new Map<string, Subscription>();
  private readonly subscribers = new Map<Redis, Redis>();
  private readonly isCluster: boolean;
  private isClosed = false;

  constructor(
    private readonly redis: RedisClient,
    private readonly report: (error: unknown) => void,
  ) {
    this.isCluster = redis instanceof Cluster;
    // The main connection is the first to learn of a failover.
    redis.on('close', () => {
      this.dropAll();
    });
    redis.on('ready', () => {
      for (const channel of this.byChannel.keys()) void this.renew(channel);
    });
  }

  has(channel: string): boolean {
    const subscription = this.byChannel.get(channel);
    const master = subscription && masterOf(this.redis, subscription.shard);
    return (
      master !== undefined &&
      subscription?.on?.status === 'ready' &&
      subscription.on === this.subscribers.get(master)
    );
  }

  /** Never rejects: a subscription that fails is tried again by `renew`. */
  async add(channel: string, shard: number, listener: (message: string) => void): Promise<void> {
    this.byChannel.set(channel, { shard, listener });
    await this.subscribe(channel);
  }

  /** Subscribes again, then rings the listener, since messages may have been missed. */
  async renew(channel: string): Promise<void> {
    await this.subscribe(channel);
    this.byChannel.get(channel)?.listener('');
  }

  remove(channel: string): void {
    const subscription = this.byChannel.get(channel);
    this.byChannel.delete(channel);
    if (subscription?.on) this.unsubscribe(subscription.on, channel);
  }

  /** To be called about once a second. A connection that does not answer is ended by its timeout. */
  probe(): void {
    for (const [master, subscriber] of this.subscribers) {
      if (master.status === 'end') this.drop(master);
      else if (subscriber.status === 'ready') subscriber.ping().catch(() => undefined);
    }
  }

  close(): void {
    this.isClosed = true;
    this.dropAll();
  }

  private async subscribe(channel: string): Promise<void> {
    const subscription = this.byChannel.get(channel);
    const master = subscription && masterOf(this.redis, subscription.shard);
    if (!subscription || master?.status !== 'ready' || this.isClosed) return;
    const subscriber = this.subscribers.get(master) ?? this.connect(master);
    try {
      await (this.isCluster ? subscriber.ssubscribe(channel) : subscriber.subscribe(channel));
      subscription.on = subscriber;
      if (!this.byChannel.has(channel)) this.unsubscribe(subscriber, channel);
    } catch {
      subscription.on = undefined;
    }
  }

  private unsubscribe(subscriber: Redis, channel: string): void {
    // If the connection is down, so is the subscription.
    (this.isCluster ? subscriber.sunsubscribe(channel) : subscriber.unsubscribe(channel)).catch(
      () => undefined,
    );
  }

  private connect(master: Redis): Redis {
    const subscriber = master.duplicate({
      enableOfflineQueue: true,
      enableReadyCheck: false,
      failoverDetector: false,
      retryStrategy: null,
      sentinelRetryStrategy: () => null,
    });
    this.subscribers.set(master, subscriber);
    subscriber.on(this.isCluster ? 'smessage' : 'message', (channel: string, message: string) => {
      this.byChannel.get(channel)?.listener(message);
    });
    subscriber.on('error', (error) => {
      // When a slot moves, ioredis can lose track of which reply belongs to which command.
      subscriber.disconnect();
      this.report(error);
    });
    // Cluster ends the subscriptions of a slot that has moved.
    subscriber.on('moved', () => subscriber.disconnect());
    subscriber.on('end', () => {
      if (this.subscribers.get(master) === subscriber) this.subscribers.delete(master);
    });
    return subscriber;
  }

  private drop(master: Redis): void {
    this.subscribers.get(master)?.disconnect();
    this.subscribers.delete(master);
  }

  private dropAll(): void {
    for (const master of this.subscribers.keys()) this.drop(master);
  }
}
