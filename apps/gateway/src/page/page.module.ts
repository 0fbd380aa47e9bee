import { Module, type NestModule } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { pageFiles } from './page-files.js';

@Module({})
export class PageModule implements NestModule {
  constructor(private readonly host: HttpAdapterHost) {}

  configure(): void {
    this.host.httpAdapter.use(pageFiles());
  }
}
