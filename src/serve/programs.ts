import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { UsageError } from '../outcome.js';
import { unpackDebianPackages } from './debian-packages.js';

export type Installer = 'apt' | 'dnf' | 'pacman' | 'apk' | 'brew';

/** How to find a program that no npm package provides, or else to get it. */
export interface Recipe {
  /** What a person is told is missing, such as "Redis 7.0 or later". */
  readonly title: string;
  /** Names to look for on PATH, best first. */
  readonly commands: readonly string[];
  /** Judges what the program prints for `versionFlag`. */
  readonly accepts: (version: string) => boolean;
  readonly versionFlag: string;
  readonly debianPackages: readonly [string, ...string[]];
  /** Where Debian's packages put the program under `root`: "/" or a private copy. */
  readonly locate: (root: string) => string | Promise<string>;
  readonly packageNames: Readonly<Record<Installer, string>>;
}

export interface Program {
  readonly path: string;
  /** Variables to add to the environment that it runs in. */
  readonly env: Readonly<Record<string, string>>;
  /** The root of the private copy, if it is one. */
  readonly root?: string;
}

const INSTALLERS: readonly { name: Installer; systems: RegExp; command: string }[] = [
  { name: 'apt', systems: /debian|ubuntu/, command: 'sudo apt-get install' },
  { name: 'dnf', systems: /fedora|rhel/, command: 'sudo dnf install' },
  { name: 'pacman', systems: /\barch\b/, command: 'sudo pacman -S' },
  { name: 'apk', systems: /alpine/, command: 'sudo apk add' },
  { name: 'brew', systems: /darwin/, command: 'brew install' },
];

/** The program from PATH, or else on Debian and Ubuntu a private copy; failing both, says how to install it. */
export async function obtainProgram(recipe: Recipe, env: NodeJS.ProcessEnv = process.env): Promise<Program> {
  const directories = (env.PATH ?? '').split(delimiter).filter(Boolean);
  for (const path of recipe.commands.flatMap((name) => directories.map((place) => resolve(place, name)))) {
    if (await works(recipe, { path, env: {} })) return { path, env: {} };
  }

  const system = describeSystem();
  const installer = INSTALLERS.find(({ systems }) => systems.test(system.family));
  const advice = installer
    ? `Install it with: ${installer.command} ${recipe.packageNames[installer.name]}`
    : 'Install it and put it on PATH (on Windows, work inside WSL)';
  if (installer?.name !== 'apt') throw new UsageError(`${recipe.title} was not found. ${advice}`);

  const root = join(cacheDirectory(env), `${recipe.debianPackages[0]}-${system.release}`);
  try {
    return await privateCopy(recipe, root);
  } catch (error) {
    const cause = (error as Error).message.trim().split('\n').at(-1) ?? '';
    throw new UsageError(`${recipe.title} was not found, and fetching a copy failed (${cause}). ${advice}`);
  }
}

async function privateCopy(recipe: Recipe, root: string): Promise<Program> {
  if (existsSync(root)) {
    const cached = await programUnder(recipe, root);
    if (cached) return cached;
    // A library that the system had when the copy was made may have gone since.
    await rm(root, { recursive: true, force: true });
  }
  process.stderr.write(`Fetching a private copy of ${recipe.title} into ${root}\n`);
  await unpackDebianPackages(recipe.debianPackages, root);
  const fetched = await programUnder(recipe, root);
  if (!fetched) throw new Error("this system's package is too old or does not run");
  return fetched;
}

async function programUnder(recipe: Recipe, root: string): Promise<Program | undefined> {
  const program = { path: await recipe.locate(root), env: { LD_LIBRARY_PATH: libraryPath(root) }, root };
  return (await works(recipe, program)) ? program : undefined;
}

function libraryPath(root: string): string {
  return [join(root, 'usr/lib'), join(root, 'lib')]
    .filter((directory) => existsSync(directory))
    .flatMap((directory) => [directory, ...readdirSync(directory).map((name) => join(directory, name))])
    .filter((directory) => /\/(lib|\w+-linux-gnu\w*)$/.test(directory))
    .flatMap((directory) => [directory, join(directory, 'pulseaudio')])
    .join(delimiter);
}

async function works(recipe: Recipe, { path, env }: Program): Promise<boolean> {
  if (!existsSync(path)) return false;
  return promisify(execFile)(path, [recipe.versionFlag], { env: { ...process.env, ...env } }).then(
    ({ stdout, stderr }) => recipe.accepts(stdout + stderr),
    () => false,
  );
}

function describeSystem(): { family: string; release: string } {
  const text = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  const field = (name: string): string => new RegExp(`^${name}="?([^"\\n]*)`, 'm').exec(text)?.[1] ?? '';
  return {
    family: `${process.platform} ${field('ID')} ${field('ID_LIKE')}`,
    release: `${field('ID')}${field('VERSION_ID')}-${process.arch}`,
  };
}

function cacheDirectory(env: NodeJS.ProcessEnv): string {
  if (env.CUTCARD_CACHE_DIR) return resolve(env.CUTCARD_CACHE_DIR);
  if (env.XDG_CACHE_HOME) return resolve(env.XDG_CACHE_HOME, 'cutcard');
  // Root's home is closed to the unprivileged user that some programs insist on running as.
  return process.getuid?.() === 0 ? '/var/cache/cutcard' : join(homedir(), '.cache', 'cutcard');
}
