import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { Response } from 'express';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { ROLES, type AdminToken } from '#protocol/admin';
import { RefusalError } from '#protocol/errors';
import { AdminTokens } from '#store/admin-tokens';
import { Trail } from '#store/trail';
import { actionOf, routeOf, type AdminRequest } from './route.js';

const FAILURES_PER_MINUTE = 10;

/** Lets in a valid admin token of a high enough role, and puts every refusal in the trail. */
@Injectable()
export class AdminGuard implements CanActivate {
  private readonly failures = new RateLimiterMemory({ points: FAILURES_PER_MINUTE, duration: 60 });

  constructor(
    private readonly tokens: AdminTokens,
    private readonly trail: Trail,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<AdminRequest>();
    const response = context.switchToHttp().getResponse<Response>();
    const route = routeOf(context);
    response.setHeader('Cache-Control', 'no-store');

    const { known, refusal } = await this.identify(request, response);
    if (refusal || !known) {
      const error = refusal ?? new RefusalError('auth.invalid');
      const action = actionOf('(unknown)', route, request);
      await this.trail.recordStranger(
        { ...action, details: { ...action.details, token: known?.name } },
        error.code,
      );
      response.setHeader('WWW-Authenticate', 'Bearer');
      throw error;
    }
    if (ROLES.indexOf(known.role) < ROLES.indexOf(route.role)) {
      await this.trail.record(actionOf(known.name, route, request), 'auth.forbidden');
      throw new RefusalError(
        'auth.forbidden',
        `This needs the ${route.role} role; the token is ${known.role}.`,
      );
    }
    request.caller = known;
    return true;
  }

  /**
   * Failures count against an address and the token that they name. Guessing at a token shuts it for that
   * address, right guesses included, while a stranger behind the same proxy cannot shut the operator out.
   */
  private async identify(
    request: AdminRequest,
    response: Response,
  ): Promise<{ known?: AdminToken; refusal?: RefusalError }> {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (token === undefined) {
      return {
        refusal: new RefusalError('auth.required', 'Send an admin token as "Authorization: Bearer <token>".'),
      };
    }
    const { known, isValid } = await this.tokens.look(token);
    const key = `${request.ip ?? ''} ${known?.name ?? ''}`;
    const count = isValid ? await this.failures.get(key) : await this.failures.penalty(key);
    if (count && count.consumedPoints > FAILURES_PER_MINUTE) {
      response.setHeader('Retry-After', Math.ceil(count.msBeforeNext / 1000));
      return {
        known,
        refusal: new RefusalError('limit.rate', 'Too many failed attempts. Try again in a minute.'),
      };
    }
    return isValid
      ? { known }
      : { known, refusal: new RefusalError('auth.invalid', 'The admin token is wrong or revoked.') };
  }
}
