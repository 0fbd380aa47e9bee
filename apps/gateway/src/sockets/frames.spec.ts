import { expect, test } from '@jest/globals';
import { frame } from '../../../../test/kit/raw-socket.js';
import { plainText } from './frames.js';

const hex = (text: string) => Buffer.from(text, 'hex');

test("reads RFC 6455's masked example", () => {
  expect(plainText(hex('818537fa213d7f9f4d5158'))).toBe('Hello');
});

test.each([0, 125, 126, 1024])('reads a frame of %i characters', (length) => {
  expect(plainText(frame('x'.repeat(length)))).toBe('x'.repeat(length));
});

test.each([
  ['nothing', hex('')],
  ['half a header', hex('81fe00')],
  ['a frame without a mask', hex('810548656c6c6f')],
  ['a frame with a reserved bit', hex('c18537fa213d7f9f4d5158')],
  ['a frame with an eight-byte length', hex(`81ff${'00'.repeat(131)}`)],
  ['a binary frame', frame('Hello', 2)],
  ['a fragment', frame('Hello', 1, false)],
  ['a frame that is cut short', frame('Hello').subarray(0, -1)],
  ['two frames', Buffer.concat([frame('a'), frame('b')])],
  ['text that is not ASCII', frame('é')],
  ['a long frame', frame('x'.repeat(1025))],
])('leaves %s to the WebSocket library', (_, bytes) => {
  expect(plainText(bytes)).toBeUndefined();
});
