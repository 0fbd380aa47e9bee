import { RefusalError, type Refusal } from '#protocol/errors';
import { download } from './download.js';
import { ConnectionError } from './errors.js';

const LIMITS = { timeoutMs: 60_000, maxBytes: 4_096 };

export interface Guest {
  readonly player: string;
  readonly name: string;
  /** The only way back to this guest's chips and seats. */
  readonly token: string;
}

/** Makes a new player with play chips. Throws `RefusalError` or `ConnectionError`. */
export async function signInAsGuest(url: string, name?: string): Promise<Guest> {
  let response, body: unknown;
  try {
    response = await download(new URL('/api/guests', url).href, LIMITS, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ name }),
    });
    body = JSON.parse(response.text) ?? {};
  } catch (error) {
    const { message, cause } = error as Error & { cause?: Error };
    throw new ConnectionError(`no Cutcard service answers at ${url}: ${cause?.message ?? message}`);
  }
  if (response.ok) return body as Guest;
  const { code, message } = body as Refusal;
  throw new RefusalError(code, message);
}
