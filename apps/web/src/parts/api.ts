import { RefusalError, type Refusal } from '#protocol/errors';

/** A call to this service's HTTP API. Throws `RefusalError` for a refusal. */
export async function call<Reply>(
  method: string,
  path: string,
  token?: string,
  body?: object,
): Promise<Reply> {
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(body && { 'content-type': 'application/json' }),
  };
  let response, reply: unknown;
  try {
    response = await fetch(path, { method, headers, body: JSON.stringify(body) });
    reply = await response.json();
  } catch (cause) {
    throw new Error('the service did not answer', { cause });
  }
  if (response.ok) return reply as Reply;
  const { code, message } = reply as Refusal;
  throw new RefusalError(code, message);
}
