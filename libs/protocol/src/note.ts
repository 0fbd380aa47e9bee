import { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { base64 } from '@scure/base';
import { ed25519Signer, ed25519Verifier, sha256, sha256Hex } from '#primitives';
import { HASH_PATTERN, KEY_NAME, type Note, type Statement } from './statements.js';

/** A note, a statement or a key history that breaks the protocol. The message names the cause. */
export class StatementError extends Error {
  override readonly name = 'StatementError';
}

export interface NoteSigner {
  /** Hex. */
  readonly publicKey: string;
  /** `text` must end with a newline. */
  sign(text: string): Note;
}

export const MAX_NOTE_CHARS = 1_000_000;

const ED25519_TYPE = Uint8Array.of(1);
const KEY_HASH_BYTES = 4;
const SIGNATURE_BYTES = 64;
const MAX_CACHED_VERIFIERS = 64;
/** One to a hundred lines of an em dash, a key name and padded base64. */
const SIGNATURE_LINES = /^(?:— [^\s+]+ [A-Za-z0-9+/]{6,}={0,2}\n){1,100}$/;
/** Signed notes hold no control character but the newline, and nothing that UTF-8 cannot encode. */
const FORBIDDEN_CHARACTER = /[^\n\x20-\ud7ff\ue000-\u{10ffff}]/u;

function keyHash(name: string, publicKey: Uint8Array): Uint8Array {
  return sha256(concatBytes(utf8ToBytes(`${name}\n`), ED25519_TYPE, publicKey)).slice(0, KEY_HASH_BYTES);
}

/** Signs C2SP signed notes (signed-note v1.0.0) with an Ed25519 key. */
export function noteSigner(secretKey: Uint8Array): NoteSigner {
  const signer = ed25519Signer(secretKey);
  const prefix = keyHash(KEY_NAME, signer.publicKey);
  return {
    publicKey: bytesToHex(signer.publicKey),
    sign: (text) => `${text}\n— ${KEY_NAME} ${base64.encode(concatBytes(prefix, signer.sign(text)))}\n`,
  };
}

export function signStatement(signer: NoteSigner, statement: Statement): Note {
  return signer.sign(`${JSON.stringify(statement)}\n`);
}

/** The signed text, with its final newline. */
export function noteText(note: Note): string {
  const end = note.lastIndexOf('\n\n');
  if (end < 0) throw new StatementError('not a signed note: no blank line comes before the signatures');
  return note.slice(0, end + 1);
}

/** Splits an untrusted note, checking its form but not its signatures. Throws `StatementError`. */
export function openNote(note: unknown): { text: string; signatures: string } {
  if (typeof note !== 'string') throw new StatementError('not a signed note: expected a string');
  if (note.length > MAX_NOTE_CHARS) {
    throw new StatementError(`a signed note holds at most ${MAX_NOTE_CHARS} characters`);
  }
  if (FORBIDDEN_CHARACTER.test(note)) {
    throw new StatementError('not a signed note: it holds a control character or invalid Unicode');
  }
  const text = noteText(note);
  const signatures = note.slice(text.length + 1);
  if (!SIGNATURE_LINES.test(signatures)) {
    throw new StatementError('not a signed note: its signature lines are missing or malformed');
  }
  return { text, signatures };
}

export function statementHash(note: Note): string {
  return sha256Hex(noteText(note));
}

interface NoteVerifier {
  readonly keyHash: Uint8Array;
  readonly verify: (text: string, signature: Uint8Array) => boolean;
}

const verifiers = new Map<string, NoteVerifier>();

function verifierFor(name: string, publicKeyHex: string): NoteVerifier {
  const id = `${publicKeyHex} ${name}`;
  let verifier = verifiers.get(id);
  if (!verifier) {
    const publicKey = hexToBytes(publicKeyHex);
    verifier = { keyHash: keyHash(name, publicKey), verify: ed25519Verifier(publicKey) };
    if (verifiers.size >= MAX_CACHED_VERIFIERS) verifiers.clear();
    verifiers.set(id, verifier);
  }
  return verifier;
}

/**
 * Never throws. Lines by other keys, such as a witness's, are ignored. The given key must have exactly one,
 * so a note costs one verification however it is padded.
 */
export function isSignedBy(note: Note, publicKeyHex: string, name: string = KEY_NAME): boolean {
  try {
    const { text, signatures } = openNote(note);
    const verifier = verifierFor(name, publicKeyHex);
    const start = `— ${name} `;
    const [own, ...repeats] = signatures
      .split('\n')
      .filter((line) => line.startsWith(start))
      .map((line) => base64.decode(line.slice(start.length)))
      .filter((bytes) => verifier.keyHash.every((byte, index) => byte === bytes[index]));
    if (own?.length !== KEY_HASH_BYTES + SIGNATURE_BYTES || repeats.length > 0) return false;
    return verifier.verify(text, own.subarray(KEY_HASH_BYTES));
  } catch {
    return false;
  }
}

/** `<name>+<key hash>+<key>`, the form in which other signed-note tools take a public key. */
export function verifierKey(publicKeyHex: string, name: string = KEY_NAME): string {
  const publicKey = hexToBytes(publicKeyHex);
  const encoded = base64.encode(concatBytes(ED25519_TYPE, publicKey));
  return `${name}+${bytesToHex(keyHash(name, publicKey))}+${encoded}`;
}

/** Throws `StatementError`. */
export function parseVerifierKey(text: string): { name: string; publicKey: string } {
  const [, name, encoded] = /^([^\s+]+)\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})$/.exec(text) ?? [];
  if (name !== undefined && encoded !== undefined) {
    const publicKey = bytesToHex(base64.decode(encoded).subarray(1));
    if (verifierKey(publicKey, name) === text) return { name, publicKey };
  }
  throw new StatementError('not an Ed25519 verifier key of the form <name>+<key hash>+<key>');
}

/** A signing key as people paste it, in hex of either case or as a verifier key. Throws `StatementError`. */
export function parseSigningKey(text: string): string {
  if (text.includes('+')) return parseVerifierKey(text.trim()).publicKey;
  const hex = text.replace(/\s/g, '').toLowerCase().replace(/^0x/, '');
  if (!HASH_PATTERN.test(hex)) throw new StatementError('a signing key is 64 hex digits or a verifier key');
  return hex;
}
