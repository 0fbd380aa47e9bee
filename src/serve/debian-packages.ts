import { execFile } from 'node:child_process';
import { chmod, mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);
const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

/** The system's hooks would act on the system's own package cache, which this download leaves alone. */
const APT_CONFIG = `#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Debug::NoLocking "true";
Acquire::Languages "none";
Acquire::Retries "2";
APT::Install-Recommends "false";
`;

/**
 * Unpacks packages, and whatever they need that the system lacks, into `root`. It needs no privileges, and apt
 * checks the signatures as usual. `root` appears whole or not at all, so several processes may race for it.
 */
export async function unpackDebianPackages(packages: readonly string[], root: string): Promise<void> {
  await mkdir(dirname(root), { recursive: true });
  const scratch = await mkdtemp(`${root}.partial-`);
  try {
    const unpacked = join(scratch, 'root');
    for (const archive of await download(packages, scratch)) await run('dpkg', ['-x', archive, unpacked]);
    await chmod(unpacked, 0o755);
    await rename(unpacked, root).catch((error: unknown) => {
      const lostRace = ['ENOTEMPTY', 'EEXIST'].includes((error as NodeJS.ErrnoException).code ?? '');
      if (!lostRace) throw error;
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function download(packages: readonly string[], scratch: string): Promise<string[]> {
  const lists = join(scratch, 'lists');
  const archives = join(scratch, 'archives');
  const config = join(scratch, 'apt.conf');
  for (const directory of [lists, archives]) await mkdir(join(directory, 'partial'), { recursive: true });
  await writeFile(config, APT_CONFIG);

  const places = [`Dir::State::Lists=${lists}`, `Dir::Cache=${scratch}`, `Dir::Cache::archives=${archives}`];
  const options = ['-qq', '-y', '-c', config, ...places.flatMap((place) => ['-o', place])];
  for (const step of [['update'], ['install', '--download-only', '--reinstall', ...packages]]) {
    await run('apt-get', [...options, ...step], { timeout: DOWNLOAD_TIMEOUT_MS });
  }
  return (await readdir(archives))
    .filter((name) => name.endsWith('.deb'))
    .map((name) => join(archives, name));
}
