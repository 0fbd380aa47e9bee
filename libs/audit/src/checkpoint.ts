import { base64 } from '@scure/base';
import type { KeyChain } from '#protocol/key-chain';
import { isSignedBy, openNote, StatementError, type NoteSigner } from '#protocol/note';
import type { Note } from '#protocol/statements';
import { isTreeSize } from './merkle.js';
import type { TreeHead } from './merkle-proof.js';

/** A C2SP tlog-checkpoint v1.0.0. */
export interface Checkpoint extends TreeHead {
  /** Names the log. */
  readonly origin: string;
}

/** Origin, size, a canonical base64 SHA-256, and any extension lines. */
const CHECKPOINT_TEXT = /^([^\n]+)\n(0|[1-9]\d*)\n([A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=)\n(?:[^\n]+\n)*$/;

export function signCheckpoint(signer: NoteSigner, { origin, size, root }: Checkpoint): Note {
  const text = `${origin}\n${size}\n${base64.encode(root)}\n`;
  if (origin.includes('\n') || !CHECKPOINT_TEXT.test(text)) {
    throw new RangeError('a checkpoint needs a one-line origin, a whole size and a 32-byte root');
  }
  return signer.sign(text);
}

/** Checks the form but not the signature. Throws `StatementError`. */
export function readCheckpoint(note: Note): Checkpoint {
  const [, origin, size, root] = CHECKPOINT_TEXT.exec(openNote(note).text) ?? [];
  if (origin === undefined || root === undefined || !isTreeSize(Number(size))) {
    throw new StatementError(
      'not a checkpoint: expected lines with an origin, a size and a base64 root hash',
    );
  }
  return { origin, size: Number(size), root: base64.decode(root) };
}

/** Also says which announced key signed, so the caller can weigh a revoked one. Throws `StatementError`. */
export function verifyCheckpoint(note: Note, keys: KeyChain): Checkpoint & { readonly signingKey: string } {
  const checkpoint = readCheckpoint(note);
  const signer = keys.keys.findLast((key) => key.type === 'signing' && isSignedBy(note, key.publicKey));
  if (!signer) throw new StatementError('the checkpoint is not signed by any announced signing key');
  return { ...checkpoint, signingKey: signer.publicKey };
}
