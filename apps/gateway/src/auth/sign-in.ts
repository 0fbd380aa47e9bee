import { Injectable, type OnModuleInit } from '@nestjs/common';
import { RefusalError } from '#protocol/errors';
import { HOUSE } from '#store/layout';
import type { Identity } from '#store/players';
import { SetupError } from '#store/setup-error';
import { Store } from '#store/store';
import { Log } from '../log.js';
import { Settings } from '../settings.js';
import { readOperatorSettings, type OperatorSettings } from './operator-settings.js';
import type { OperatorTokens } from './operator-tokens.js';

/** Tells who a player's token belongs to. Every method throws `RefusalError`. */
@Injectable()
export class SignIn implements OnModuleInit {
  private readonly operator: OperatorSettings | undefined;
  private operatorTokens: OperatorTokens | undefined;

  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
    private readonly log: Log,
  ) {
    this.operator = readOperatorSettings(settings.variables);
  }

  /** False where players sign in through an operator, so that chips may be worth something. */
  get takesGuests(): boolean {
    return this.operator === undefined;
  }

  async onModuleInit(): Promise<void> {
    if (!this.operator) return this.checkNoMoney();
    const { OperatorTokens } = await import('./operator-tokens.js');
    this.operatorTokens = new OperatorTokens(this.operator, this.log.report);
  }

  async createGuest(name: string): Promise<Identity & { token: string }> {
    if (!this.takesGuests) throw new RefusalError('auth.guests-off');
    if (this.store.sweeper.isBacklogOverflowing) throw new RefusalError('service.backlog');
    return this.store.players.createGuest(name, this.settings.guestChips);
  }

  async identify(token: unknown): Promise<Identity> {
    if (typeof token !== 'string') throw new RefusalError('auth.invalid');
    if (this.takesGuests) return this.store.players.identifyGuest(token.trim());
    if (!this.operatorTokens) throw new RefusalError('service.unavailable');
    const { subject, name, expiresAtMs } = await this.operatorTokens.read(token.trim());
    const { suspended, ...identity } = await this.store.players.enrol(subject, name);
    if (suspended) throw new RefusalError('auth.suspended');
    return { ...identity, expiresAtMs };
  }

  /** For an HTTP request's Authorization header. */
  async identifyBearer(header: string | undefined): Promise<Identity> {
    if (header === undefined) throw new RefusalError('auth.required');
    return this.identify(/^Bearer (.+)$/i.exec(header)?.[1]);
  }

  /** A gateway that has lost its settings must not let free chips at the tables and books of real money. */
  private async checkNoMoney(): Promise<void> {
    const since = await this.store.link.read((redis) => redis.get(HOUSE.operatorSince));
    if (since === null) return;
    throw new SetupError(
      `this service has used operator sign-in since ${since}: set the CUTCARD_JWT_ settings, or give guests a data directory and Redis of their own`,
    );
  }
}
