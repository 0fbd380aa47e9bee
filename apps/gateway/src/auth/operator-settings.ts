import { createPublicKey, type KeyObject } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { SetupError } from '#store/setup-error';
import { refuseLogin, type Variables } from '../variables.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1])$/;
const MIN_RSA_BITS = 2048;

export interface OperatorSettings {
  /** The address of a JWKS, or one public key. */
  readonly keys: URL | KeyObject;
  readonly issuer: string;
  readonly audience: string;
  readonly nameClaim: string;
}

/** Undefined if players are guests. Half a setup is a `SetupError`, never a house that takes guests. */
export function readOperatorSettings(variables: Variables): OperatorSettings | undefined {
  const given = ['JWKS_URL', 'PUBLIC_KEY_FILE', 'ISSUER', 'AUDIENCE', 'NAME_CLAIM'].map((name) =>
    variables.text(`CUTCARD_JWT_${name}`),
  );
  if (given.every((value) => value === undefined)) return undefined;
  // The `name` claim is often a legal name, and whatever is chosen here is shown to the whole table.
  const [address, file, issuer, audience, nameClaim = 'nickname'] = given;
  if ((address === undefined) === (file === undefined)) {
    throw new SetupError(
      'operator sign-in needs exactly one of CUTCARD_JWT_JWKS_URL and CUTCARD_JWT_PUBLIC_KEY_FILE',
    );
  }
  if (issuer === undefined) throw new SetupError('operator sign-in needs CUTCARD_JWT_ISSUER');
  if (audience === undefined) throw new SetupError('operator sign-in needs CUTCARD_JWT_AUDIENCE');
  return {
    keys: address === undefined ? readPublicKey(file ?? '') : readAddress(address),
    issuer,
    audience,
    nameClaim,
  };
}

function readAddress(address: string): URL {
  refuseLogin('CUTCARD_JWT_JWKS_URL', address);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK.test(url.hostname))) return url;
  throw new SetupError(
    'CUTCARD_JWT_JWKS_URL must be an https address, or http on loopback: whoever can change its answer can sign in as anyone',
  );
}

function readPublicKey(path: string): KeyObject {
  let key;
  try {
    key = createPublicKey(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    const cause =
      syscall === undefined ? `${path} does not hold a public key or certificate in PEM form` : message;
    throw new SetupError(`CUTCARD_JWT_PUBLIC_KEY_FILE: ${cause}`);
  }
  if ((key.asymmetricKeyDetails?.modulusLength ?? MIN_RSA_BITS) < MIN_RSA_BITS) {
    throw new SetupError(`CUTCARD_JWT_PUBLIC_KEY_FILE: an RSA key needs at least ${MIN_RSA_BITS} bits`);
  }
  return key;
}
