import { once } from 'node:events';
import { request, type IncomingHttpHeaders, type OutgoingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';

/** Like fetch, but any header and any path go out as given. */
export async function ask(
  url: string,
  path: string,
  headers: OutgoingHttpHeaders = {},
  method = 'GET',
  body?: string | Buffer,
) {
  const [response] = await once(request(url, { path, method, headers }).end(body), 'response');
  const answer = await text(response);
  return {
    status: response.statusCode as number,
    headers: response.headers as IncomingHttpHeaders,
    json: response.headers['content-type']?.startsWith('application/json') ? JSON.parse(answer) : undefined,
  };
}

/** A client's WebSocket frame, masked with zeros. */
export function frame(payload: string | Buffer, opcode = 1, isFinal = true): Buffer {
  const body = Buffer.from(payload);
  const length = body.length < 126 ? [0x80 | body.length] : [0xfe, body.length >> 8, body.length & 255];
  return Buffer.concat([Buffer.from([(isFinal ? 0x80 : 0) | opcode, ...length, 0, 0, 0, 0]), body]);
}

/** A signed-in Socket.IO connection with no client around it. It reads nothing more until it is resumed. */
export async function rawSocket(
  url: string,
  headers: OutgoingHttpHeaders = {},
  token?: string,
): Promise<Socket> {
  const upgrade = { connection: 'Upgrade', upgrade: 'websocket', 'sec-websocket-version': 13 };
  const sent = request(`${url}/socket.io/?EIO=4&transport=websocket`, {
    agent: false,
    headers: { ...upgrade, 'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==', ...headers },
  }).end();
  sent.on('response', ({ statusCode }) => sent.destroy(new Error(`refused with ${statusCode}`)));
  const socket: Socket = (await once(sent, 'upgrade'))[1];
  socket.on('error', () => undefined).write(frame(`40${JSON.stringify({ token })}`));
  for (let heard = ''; !heard.includes('40{');) {
    heard = String((await once(socket, 'data'))[0]);
    if (heard.includes('44{')) throw new Error(heard, { cause: socket.destroy() });
  }
  return socket.pause();
}

export function closed(socket: Socket): Promise<unknown> {
  return socket.closed ? Promise.resolve() : new Promise((resolve) => socket.on('close', resolve));
}
