import {
  applyDecorators,
  HttpCode,
  RequestMapping,
  RequestMethod,
  type ExecutionContext,
} from '@nestjs/common';
import type { Request } from 'express';
import type { AdminToken, Role } from '#protocol/admin';
import type { Action } from '#store/trail';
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

/** Every admin route, by its handler. */
export const routes = new Map<unknown, Route & { owner: object; name: string | symbol }>();

export function AdminRoute(method: 'GET' | 'POST' | 'PATCH', path: string, route: Route): MethodDecorator {
  const register: MethodDecorator = (owner, name, { value }) => {
    routes.set(value, { ...route, owner, name });
  };
  return applyDecorators(RequestMapping({ method: RequestMethod[method], path }), HttpCode(200), register);
}

export function routeOf(context: ExecutionContext): Route {
  const route = routes.get(context.getHandler());
  if (!route) throw new Error(`${context.getHandler().name} is not marked as an admin route`);
  return route;
}

/** A token pasted into the wrong field must not be kept, and a database may refuse control characters. */
export function fitForTrail(text: string): string {
  return text.replace(/cutcard_[0-9a-f]{16}_[0-9a-f]+/gi, '(a token)').replace(/[\p{Cc}\p{Cs}]/gu, '\ufffd');
}

export function actionOf(actor: string, route: Route, request: Request): Action {
  const body = (request.body ?? {}) as Record<string, unknown>;
  const named = request.params.id ?? body.player ?? body.subject ?? body.id ?? body.name ?? body.type;
  const target = typeof named === 'string' ? fitForTrail(named).slice(0, MAX_TARGET_LENGTH) : undefined;
  return { actor, action: route.action, target, details: { address: request.ip } };
}
