import type { Client } from '#client/client';
import { call } from '../parts/api.js';
import type { KnownKeys } from './verifier.js';

/** The history is checked against the key that the client has followed from its pin. */
export async function serviceKeys(client: Client): Promise<KnownKeys> {
  return { key: client.keys.signingKey, keys: JSON.stringify(await call('GET', '/api/keys')) };
}
