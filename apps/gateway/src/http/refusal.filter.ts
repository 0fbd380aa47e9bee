import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { Response } from 'express';
import { refuse, RefusalError, type ErrorCode, type Refusal } from '#protocol/errors';
import type { Log } from '../log.js';

/** By the end of a code, or else its start. Any other refusal is a conflict with the present state. */
const STATUS: Readonly<Record<string, number>> = {
  'not-found': 404,
  forbidden: 403,
  suspended: 403,
  'guests-off': 403,
  internal: 500,
  'too-large': 413,
  input: 400,
  auth: 401,
  limit: 429,
  service: 503,
};

export function statusOf(code: ErrorCode): number {
  const [area = '', cause = ''] = code.split('.');
  return STATUS[cause] ?? STATUS[area] ?? 409;
}

/** Gives every HTTP error the form of a socket refusal: `{ ok: false, code, message }`. */
@Catch()
export class RefusalFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const refusal = this.refusalFor(error);
    const response = host.switchToHttp().getResponse<Response>();
    if (response.headersSent) response.destroy();
    else response.status(statusOf(refusal.code)).json(refusal);
  }

  private refusalFor(error: unknown): Refusal {
    if (error instanceof RefusalError) return refuse(error.code, error.message);
    // Express and its body parser mark the client's mistakes with a status.
    const status = error instanceof HttpException ? error.getStatus() : (error as { status?: number }).status;
    if (status === 404) return refuse('route.not-found');
    if (status === 413) return refuse('input.too-large');
    if (status !== undefined && status < 500) return refuse('input.invalid', (error as Error).message);
    this.log.report(error);
    return refuse('service.internal');
  }
}
