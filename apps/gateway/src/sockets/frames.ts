// WebSocket text frames (RFC 6455, section 5.2), for the two cases that make up nearly all traffic.

const FINAL_TEXT_FRAME = 0x81;
const MASKED = 0x80;
const TWO_BYTE_LENGTH = 126;
const EIGHT_BYTE_LENGTH = 127;
const MASK_BYTES = 4;
const LAST_ASCII = 0x7f;

/** Room for any ordinary command. */
const unmasked = Buffer.alloc(1024);

/** A server's frame. */
export function textFrame(text: string): Buffer {
  const length = Buffer.byteLength(text);
  const headLength = length < TWO_BYTE_LENGTH ? 2 : length < 65_536 ? 4 : 10;
  const frame = Buffer.allocUnsafe(headLength + length);
  frame[0] = FINAL_TEXT_FRAME;
  frame[1] = headLength === 2 ? length : headLength === 4 ? TWO_BYTE_LENGTH : EIGHT_BYTE_LENGTH;
  if (headLength === 4) frame.writeUInt16BE(length, 2);
  if (headLength === 10) frame.writeBigUInt64BE(BigInt(length), 2);
  frame.write(text, headLength);
  return frame;
}

/** The text, if the bytes are exactly one short frame of ASCII from a client. */
export function plainText(bytes: Buffer): string | undefined {
  const shortLength = (bytes[1] ?? 0) - MASKED;
  if (bytes[0] !== FINAL_TEXT_FRAME || shortLength < 0 || shortLength === EIGHT_BYTE_LENGTH) return undefined;
  const maskAt = shortLength === TWO_BYTE_LENGTH ? 4 : 2;
  const length = maskAt === 2 ? shortLength : ((bytes[2] ?? 0) << 8) | (bytes[3] ?? 0);
  const start = maskAt + MASK_BYTES;
  if (bytes.length !== start + length || length > unmasked.length) return undefined;
  for (let index = 0; index < length; index++) {
    const byte = (bytes[start + index] ?? 0) ^ (bytes[maskAt + (index % MASK_BYTES)] ?? 0);
    if (byte > LAST_ASCII) return undefined;
    unmasked[index] = byte;
  }
  return unmasked.toString('latin1', 0, length);
}
