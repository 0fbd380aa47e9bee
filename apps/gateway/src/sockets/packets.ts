import type { ServerMessages } from '#protocol/events';
import { Message } from './parcel.js';

// The text of packets, by version 4 of the Engine.IO protocol and version 5 of the Socket.IO protocol.

const ENGINE_MESSAGE = '4';
const SOCKET_CONNECT = '0';
const SOCKET_EVENT = '2';
const SOCKET_ACK = '3';
const SOCKET_CONNECT_ERROR = '4';
/** An event of the main namespace and its acknowledgement id, if a list that starts with a name follows. */
const PLAIN_EVENT = /^42(\d{0,15})(?=\[")/;

export const PING = new Message('2');

/** One Socket.IO packet from the gateway. */
export class Packet extends Message {
  private constructor(text: string) {
    super(ENGINE_MESSAGE + text);
  }

  static of<Name extends keyof ServerMessages>(name: Name, message: ServerMessages[Name]): Packet {
    return Packet.ofJson(name, JSON.stringify(message));
  }

  static ofJson(name: keyof ServerMessages, json: string): Packet {
    return new Packet(`${SOCKET_EVENT}["${name}",${json}]`);
  }

  static ack(id: number, reply: object): Packet {
    return new Packet(`${SOCKET_ACK}${id}[${JSON.stringify(reply)}]`);
  }

  static unknownNamespace(name: string): Packet {
    return new Packet(`${SOCKET_CONNECT_ERROR}${name},{"message":"Invalid namespace"}`);
  }
}

/** The Socket.IO packet inside an Engine.IO message. */
export function socketText(engineText: string): string {
  return engineText.slice(ENGINE_MESSAGE.length);
}

/** Takes the data of an Engine.IO packet. */
export function isHandshake(data: unknown): boolean {
  return typeof data === 'string' && data.startsWith(SOCKET_CONNECT);
}

/** Reads an Engine.IO message that holds an event with no binary parts, as nearly every command is. */
export function plainEvent(text: string): { data: unknown[]; id: number | undefined } | undefined {
  const head = PLAIN_EVENT.exec(text);
  if (!head) return undefined;
  try {
    return {
      data: JSON.parse(text.slice(head[0].length)) as unknown[],
      id: head[1] ? Number(head[1]) : undefined,
    };
  } catch {
    return undefined;
  }
}
