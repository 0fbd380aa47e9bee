import { Controller, Get, type INestApplication } from '@nestjs/common';
import { applyNoted } from '../api-docs.js';
import { REFUSAL } from './replies.js';

const API_VERSION = '1';

@Controller('api/openapi.json')
export class OpenApiController {
  app: INestApplication | undefined;
  private document: Promise<object> | undefined;

  @Get()
  get(): Promise<object> {
    if (!this.app) throw new Error('The OpenAPI document has no application to describe');
    return (this.document ??= buildDocument(this.app));
  }
}

async function buildDocument(app: INestApplication): Promise<object> {
  const swagger = await import('@nestjs/swagger');
  applyNoted(swagger);
  const base = new swagger.DocumentBuilder()
    .setTitle('Cutcard')
    .setDescription('Amounts are whole hundredths of a chip. Play itself goes over Socket.IO.')
    .setVersion(API_VERSION)
    .addSecurity('admin', { type: 'http', scheme: 'bearer', description: 'An admin token' })
    .addSecurity('player', {
      type: 'http',
      scheme: 'bearer',
      description: "A guest's token, or the operator's JWT",
    })
    .build();
  const components = { ...base.components, schemas: { Refusal: REFUSAL } };
  return swagger.SwaggerModule.createDocument(app, { ...base, components }, { autoTagControllers: false });
}
