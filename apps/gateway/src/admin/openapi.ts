import type { INestApplication } from '@nestjs/common';
import {
  ApiBearerAuth,
  ApiExtension,
  ApiOperation,
  ApiProperty,
  ApiResponse,
  ApiTags,
  DocumentBuilder,
  SwaggerModule,
} from '@nestjs/swagger';
import { describedFields } from './field.js';
import { REFUSAL } from './replies.js';
import { routes } from './route.js';

const API_VERSION = '1';

/** Applies the OpenAPI decorators to what the routes and fields have declared, and builds the document. */
export function buildDocument(app: INestApplication): object {
  for (const { owner, name, schema } of describedFields) ApiProperty(schema)(owner, name);
  for (const [value, { owner, name, action, role, summary, returns, mediaType }] of routes) {
    const decorators = [
      ApiOperation({ operationId: action, summary, description: `Lowest role: ${role}.` }),
      ApiTags(action.slice(0, action.indexOf('.'))),
      ApiBearerAuth('admin'),
      ApiExtension('x-role', role),
      ApiResponse({
        status: 200,
        description: 'Done',
        content: { [mediaType ?? 'application/json']: { schema: returns } },
      }),
      ApiResponse({
        status: 'default',
        description: 'Refused',
        schema: { $ref: '#/components/schemas/Refusal' },
      }),
    ];
    for (const decorate of decorators) decorate(owner, name, { value });
  }
  const base = new DocumentBuilder()
    .setTitle('Cutcard')
    .setDescription('Amounts are whole hundredths of a chip. Play itself goes over Socket.IO.')
    .setVersion(API_VERSION)
    .addSecurity('admin', { type: 'http', scheme: 'bearer', description: 'An admin token' })
    .build();
  const components = { ...base.components, schemas: { Refusal: REFUSAL } };
  return SwaggerModule.createDocument(app, { ...base, components }, { autoTagControllers: false });
}
