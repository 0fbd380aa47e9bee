import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

export interface Script {
  readonly name: string;
  readonly lua: string;
  readonly sha: string;
}

function readLua(name: string): string {
  const source = readFileSync(new URL(`lua/${name}.lua`, import.meta.url), 'utf8');
  return source.replace(/^--include (\S+)$/gm, (_, included: string) => readLua(included));
}

/** Every script takes one JSON argument, which it finds decoded in `call`. */
export function loadScript(name: string): Script {
  return scriptOf(
    name,
    `local call = cjson.decode(ARGV[1])\n${readLua('no-replica')}${readLua('gate')}${readLua(name)}`,
  );
}

export function scriptOf(name: string, lua: string): Script {
  return { name, lua, sha: createHash('sha1').update(lua).digest('hex') };
}

/**
 * The keys and long texts of one script call. The JSON argument names them by position, so a script reads
 * `KEYS[call.accounts]`, Cluster sees every key, and long texts are never escaped.
 * Amounts go into the JSON as strings, because Lua prints large numbers inexactly.
 */
export class Call {
  readonly texts: string[] = [];
  private readonly positions = new Map<string, number>();

  get keys(): string[] {
    return [...this.positions.keys()];
  }

  /** The key's index in KEYS. */
  key(name: string): number {
    let position = this.positions.get(name);
    if (position === undefined) this.positions.set(name, (position = this.positions.size + 1));
    return position;
  }

  /** The text's index in ARGV. */
  text(value: string): number {
    return this.texts.push(value) + 1;
  }
}
