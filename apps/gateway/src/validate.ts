import { getMetadataStorage, validateSync, ValidationTypes, type ValidationError } from 'class-validator';
import { RefusalError } from '#protocol/errors';

const MAX_QUOTED_CHARS = 40;

export function refusalOf(errors: readonly ValidationError[]): RefusalError {
  const messages = (error: ValidationError, path: string): string[] => [
    ...Object.values(error.constraints ?? {}).map((message) => path + message),
    ...(error.children ?? []).flatMap((child) => messages(child, `${path}${error.property}.`)),
  ];
  return new RefusalError('input.invalid', errors.flatMap((error) => messages(error, '')).join('; '));
}

type Fields = Record<string, unknown>;
type Rule = (message: Fields) => boolean;

/**
 * `validateSync` gathers a class's decorators anew for every message, which costs far more than running them.
 * These are the same validators, gathered once. They can only accept: what they cannot judge, they fail.
 */
function rulesOf(Dto: new () => object): Rule[] {
  const [storage, targetName] = [getMetadataStorage(), Dto.name];
  const all = storage.getTargetValidationMetadatas(Dto, '', false, false);
  const conditions = all.filter(({ type }) => type === ValidationTypes.CONDITIONAL_VALIDATION);
  return all
    .filter((metadata) => !conditions.includes(metadata))
    .map(({ type, each, propertyName: property, constraints, constraintCls }): Rule => {
      if (type !== ValidationTypes.CUSTOM_VALIDATION || each) return () => false;
      const validators = storage.getTargetValidatorConstraints(constraintCls).map(({ instance }) => instance);
      const applies = conditions
        .filter(({ propertyName }) => propertyName === property)
        .map((condition) => condition.constraints[0] as (object: object, value: unknown) => boolean);
      return (object) => {
        const value = object[property];
        for (const condition of applies) if (!condition(object, value)) return true;
        const context = { targetName, property, object, value, constraints };
        for (const validator of validators) if (validator.validate(value, context) !== true) return false;
        return true;
      };
    });
}

/** Checks socket messages against a class's declared fields and decorators. The reader throws `RefusalError`. */
export function messageReader<Message extends object>(Dto: new () => Message): (payload: unknown) => Message {
  const rules = rulesOf(Dto);
  return (payload = {}) => {
    const message = fill(new Dto(), payload);
    if (rules.every((rule) => rule(message as Fields))) return message;
    const errors = validateSync(message, { forbidUnknownValues: false, stopAtFirstError: true });
    if (errors.length > 0) throw refusalOf(errors);
    return message;
  };
}

function fill<Message extends object>(message: Message, payload: unknown): Message {
  if (typeof payload !== 'object' || payload === null || Array.isArray(payload)) {
    throw new RefusalError('input.invalid', 'the message must be an object');
  }
  for (const field of Object.keys(payload)) {
    if (!Object.hasOwn(message, field)) {
      throw new RefusalError(
        'input.invalid',
        `${JSON.stringify(field.slice(0, MAX_QUOTED_CHARS))} is not a field`,
      );
    }
    // Clients in some languages send null for a field that they leave out.
    (message as Fields)[field] = (payload as Fields)[field] ?? undefined;
  }
  return message;
}
