import { randomBytes } from 'node:crypto';
import { link, open, rm, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';

/** Makes a file that only this user can read, whole and durably. False if it exists already. */
export async function createSecretFile(
  path: string,
  content: string | ((file: FileHandle) => Promise<void>),
  // Unlike a rename, a link never replaces a secret that another gateway has just made.
  putInPlace: (draft: string, path: string) => Promise<void> = link,
): Promise<boolean> {
  const draft = `${path}.${randomBytes(6).toString('hex')}`;
  try {
    await withSyncedFile(
      draft,
      'wx',
      typeof content === 'string' ? (file) => file.writeFile(content) : content,
    );
    await putInPlace(draft, path);
    await withSyncedFile(dirname(path), 'r', () => Promise.resolve());
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  } finally {
    await rm(draft, { force: true });
  }
}

export async function withSyncedFile(
  path: string,
  flags: string,
  use: (file: FileHandle) => Promise<unknown>,
): Promise<void> {
  const file = await open(path, flags, 0o600);
  try {
    await use(file);
    await file.sync();
  } finally {
    await file.close();
  }
}
