import type * as SwaggerLibrary from '@nestjs/swagger';

// Stand-ins for the decorators of @nestjs/swagger. Loading that library would slow every start, so they only
// note what was asked, and the real ones are applied when the OpenAPI document is first built.

type Swagger = typeof SwaggerLibrary;
type Call = (...args: unknown[]) => unknown;

const noted: ((swagger: Swagger) => void)[] = [];

function deferred<Name extends keyof Swagger & `Api${string}`>(name: Name): Swagger[Name] {
  const note =
    (...args: unknown[]) =>
    (...place: unknown[]): void => {
      noted.push((swagger) => ((swagger[name] as Call)(...args) as Call)(...place));
    };
  return note as Swagger[Name];
}

export function applyNoted(swagger: Swagger): void {
  for (const apply of noted.splice(0)) apply(swagger);
}

export const ApiBearerAuth = deferred('ApiBearerAuth');
export const ApiExtension = deferred('ApiExtension');
export const ApiNotFoundResponse = deferred('ApiNotFoundResponse');
export const ApiOkResponse = deferred('ApiOkResponse');
export const ApiOperation = deferred('ApiOperation');
export const ApiProduces = deferred('ApiProduces');
export const ApiProperty = deferred('ApiProperty');
export const ApiPropertyOptional = deferred('ApiPropertyOptional');
export const ApiResponse = deferred('ApiResponse');
export const ApiTags = deferred('ApiTags');
