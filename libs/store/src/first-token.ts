import { readFile, rm } from 'node:fs/promises';
import { newAdminToken, selectorOf, type AdminTokens } from './admin-tokens.js';
import { createSecretFile } from './secret-file.js';
import { SetupError } from './setup-error.js';

/**
 * Gives a house with no tokens an owner token, in a file. An empty file asks for a new one, which is the way
 * back in when every owner token is lost. Returns the name of a token that it made.
 */
export async function ensureOwnerToken(tokens: AdminTokens, path: string): Promise<string | undefined> {
  const isAsked = (await readToken(path)) === '';
  const isFirst = (await tokens.list()).length === 0;
  if (!isFirst && !isAsked) return undefined;
  if (isAsked) await rm(path, { force: true });

  // The file comes first, so that a crash cannot leave a token that nobody has.
  const isMine = await createSecretFile(path, `${newAdminToken()}\n`);
  const token = (await readToken(path)) ?? '';
  if (selectorOf(token) === undefined) {
    throw new SetupError(`${path} does not hold an admin token; delete it to have one made`);
  }
  const name = isFirst ? 'first' : `recovery-${Date.now()}`;
  const added = await tokens.add(token, name, 'owner', isFirst);
  // A gateway with a directory of its own was quicker.
  if (!added && isMine) await rm(path, { force: true });
  return added?.name;
}

async function readToken(path: string): Promise<string | undefined> {
  try {
    return (await readFile(path, 'utf8')).trim();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return undefined;
    throw new SetupError(`cannot read the admin token: ${message}`);
  }
}
