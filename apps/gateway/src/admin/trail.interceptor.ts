import { Injectable, type CallHandler, type ExecutionContext, type NestInterceptor } from '@nestjs/common';
import { from, lastValueFrom, type Observable } from 'rxjs';
import { RefusalError } from '#protocol/errors';
import { Trail } from '#store/trail';
import { Log } from '../log.js';
import { actionOf, fitForTrail, routeOf, type AdminRequest } from './route.js';

const MAX_SENT_LENGTH = 2_000;
const MAX_MESSAGE_LENGTH = 500;

/** Puts every change in the trail with its outcome. A change that cannot be noted first is not made. */
@Injectable()
export class TrailInterceptor implements NestInterceptor {
  constructor(
    private readonly trail: Trail,
    private readonly log: Log,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const request = context.switchToHttp().getRequest<AdminRequest>();
    return request.method === 'GET' || request.method === 'HEAD'
      ? next.handle()
      : from(this.change(context, request, next));
  }

  private async change(
    context: ExecutionContext,
    request: AdminRequest,
    next: CallHandler,
  ): Promise<unknown> {
    const action = actionOf(request.caller.name, routeOf(context), request);
    const end = await this.trail.begin({ ...action, details: { ...action.details, sent: sentBy(request) } });
    try {
      checkBody(request);
      const reply = (await lastValueFrom(next.handle())) as { id?: string; player?: string };
      // An allow-list, since a reply may hold a new token.
      await end('ok', { id: reply.id, player: reply.player }).catch(this.log.report);
      return reply;
    } catch (error) {
      const { code, message } = error instanceof RefusalError ? error : new RefusalError('service.internal');
      await end(code, { message: fitForTrail(message).slice(0, MAX_MESSAGE_LENGTH) }).catch(this.log.report);
      throw error;
    }
  }
}

/** Validation would pass a list, and take a body of another media type for an empty one. */
function checkBody(request: AdminRequest): void {
  const isOtherType = request.is('json') === false && request.headers['content-length'] !== '0';
  if (isOtherType || Array.isArray(request.body)) {
    throw new RefusalError(
      'input.invalid',
      'The body must be a JSON object, sent as Content-Type: application/json.',
    );
  }
}

function sentBy({ body }: AdminRequest): unknown {
  if (body === undefined) return undefined;
  const json = fitForTrail(JSON.stringify(body));
  return json.length > MAX_SENT_LENGTH ? '(too long to keep)' : JSON.parse(json);
}
