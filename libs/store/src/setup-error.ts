/** Something that the operator must put right before the service can run. The message is one line. */
export class SetupError extends Error {}
