/** The service did something that an honest one would not. */
export class FairnessError extends Error {
  override readonly name = 'FairnessError';
}

/** The service could not be reached at first, or the client has been closed. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';
}
