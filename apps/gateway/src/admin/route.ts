import {
  applyDecorators,
  HttpCode,
  RequestMapping,
  RequestMethod,
  SetMetadata,
  type ExecutionContext,
} from '@nestjs/common';
import type { Request } from 'express';
import type { AdminToken, Role } from '#protocol/admin';
import type { Action } from '#store/trail';
import { ApiBearerAuth, ApiExtension, ApiOperation, ApiResponse, ApiTags } from '../api-docs.js';
import type { Schema } from './field.js';

const MAX_TARGET_LENGTH = 255;

export interface Route {
  /** Its name in the trail, and its OpenAPI operation id. */
  readonly action: string;
  /** The lowest role that may call it. */
  readonly role: Role;
  readonly summary: string;
  readonly returns: Schema;
  readonly mediaType?: string;
}

export interface AdminRequest extends Request {
  /** Set by the guard. */
  caller: AdminToken;
}

const ROUTE = Symbol('admin route');

/** Declares a route once, for the router, the guard, the trail and the OpenAPI document. */
export function AdminRoute(method: 'GET' | 'POST' | 'PATCH', path: string, route: Route): MethodDecorator {
  const { action, role, summary, returns, mediaType = 'application/json' } = route;
  return applyDecorators(
    RequestMapping({ method: RequestMethod[method], path }),
    HttpCode(200),
    SetMetadata(ROUTE, route),
    ApiOperation({ operationId: action, summary, description: `Lowest role: ${role}.` }),
    ApiTags(action.slice(0, action.indexOf('.'))),
    ApiBearerAuth('admin'),
    ApiExtension('x-role', role),
    ApiResponse({ status: 200, description: 'Done', content: { [mediaType]: { schema: returns } } }),
    ApiResponse({
      status: 'default',
      description: 'Refused',
      schema: { $ref: '#/components/schemas/Refusal' },
    }),
  );
}

export function routeOf(context: ExecutionContext): Route {
  const route = Reflect.getMetadata(ROUTE, context.getHandler()) as Route | undefined;
  if (!route) throw new Error(`${context.getHandler().name} is not marked as an admin route`);
  return route;
}

/** A token pasted into the wrong field must not be kept, and a database may refuse control characters. */
export function fitForTrail(text: string): string {
  return text.replace(/cutcard_[0-9a-f]{16}_[0-9a-f]+/gi, '(a token)').replace(/[\p{Cc}\p{Cs}]/gu, '\ufffd');
}

export function actionOf(actor: string, route: Route, request: Request): Action {
  const body = (request.body ?? {}) as Record<string, unknown>;
  // An id counts without the white space around it, and a restore must find it in the trail.
  const { id } = request.params;
  const named =
    (typeof id === 'string' ? id.trim() : undefined) ??
    body.player ??
    body.subject ??
    body.id ??
    body.name ??
    body.type;
  const target = typeof named === 'string' ? fitForTrail(named).slice(0, MAX_TARGET_LENGTH) : undefined;
  return { actor, action: route.action, target, details: { address: request.ip } };
}
