import { validateSync, type ValidationError } from 'class-validator';
import { RefusalError } from '#protocol/errors';

const MAX_QUOTED_CHARS = 40;

export function refusalOf(errors: readonly ValidationError[]): RefusalError {
  const messages = (error: ValidationError, path: string): string[] => [
    ...Object.values(error.constraints ?? {}).map((message) => path + message),
    ...(error.children ?? []).flatMap((child) => messages(child, `${path}${error.property}.`)),
  ];
  return new RefusalError('input.invalid', errors.flatMap((error) => messages(error, '')).join('; '));
}

/** Checks a socket message against a class's declared fields and decorators. Throws `RefusalError`. */
export function readMessage<Message extends object>(Dto: new () => Message, payload: unknown = {}): Message {
  if (typeof payload !== 'object' || payload === null || Array.isArray(payload)) {
    throw new RefusalError('input.invalid', 'the message must be an object');
  }
  const message = new Dto();
  for (const [field, value] of Object.entries(payload)) {
    if (!Object.hasOwn(message, field)) {
      throw new RefusalError(
        'input.invalid',
        `${JSON.stringify(field.slice(0, MAX_QUOTED_CHARS))} is not a field`,
      );
    }
    // Clients in some languages send null for a field that they leave out.
    (message as Record<string, unknown>)[field] = value ?? undefined;
  }
  const errors = validateSync(message, { forbidUnknownValues: false, stopAtFirstError: true });
  if (errors.length > 0) throw refusalOf(errors);
  return message;
}
