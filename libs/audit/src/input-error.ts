/** What a person gave to be checked cannot be read. The message names the cause. */
export class InputError extends Error {}

/** What that person calls a field such as `server-seed`: a flag on the command line, a label on the page. */
export type FieldName = (field: string) => string;
