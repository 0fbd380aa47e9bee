import { Controller, Get, type INestApplication } from '@nestjs/common';

@Controller('api/openapi.json')
export class OpenApiController {
  app: INestApplication | undefined;
  private document: Promise<object> | undefined;

  @Get()
  get(): Promise<object> {
    const { app } = this;
    if (!app) throw new Error('The OpenAPI document has no application to describe');
    return (this.document ??= import('./openapi.js').then(({ buildDocument }) => buildDocument(app)));
  }
}
