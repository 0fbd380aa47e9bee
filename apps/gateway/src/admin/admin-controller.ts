import { applyDecorators, Controller, UseGuards, UseInterceptors } from '@nestjs/common';
import { AdminGuard } from './admin.guard.js';
import { TrailInterceptor } from './trail.interceptor.js';

/** A controller whose every route needs an admin token, and whose changes go to the trail. */
export function AdminController(path: string): ClassDecorator {
  return applyDecorators(Controller(path), UseGuards(AdminGuard), UseInterceptors(TrailInterceptor));
}
