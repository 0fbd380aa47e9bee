import { shardOfKey } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';

const writeKeys = loadScript('write-keys');

const COMMANDS_PER_CALL = 2_000;
const CHARACTERS_PER_CALL = 2_000_000;

interface Command {
  readonly shard: number;
  readonly name: string;
  readonly key: string;
  readonly args: readonly string[];
}

/** Gathers plain commands into few calls. Those added between two flushes are one atomic step in each shard. */
export class KeyWriter {
  private waiting: Command[] = [];
  private characters = 0;

  constructor(private readonly link: Link) {}

  add(name: string, key: string, ...values: readonly (string | number | bigint)[]): void {
    const args = values.map(String);
    for (const arg of args) this.characters += arg.length;
    this.waiting.push({ shard: shardOfKey(key), name, key, args });
  }

  async flushIfFull(): Promise<void> {
    if (this.waiting.length >= COMMANDS_PER_CALL || this.characters >= CHARACTERS_PER_CALL)
      await this.flush();
  }

  async flush(): Promise<void> {
    const { waiting, link } = this;
    this.waiting = [];
    this.characters = 0;
    await Promise.all(
      link.shardGroups.map(async (shards) => {
        const commands = waiting.filter(({ shard }) => shards.includes(shard));
        if (commands.length === 0) return;
        await link.run(writeKeys, shards[0] ?? 0, (call) => ({
          commands: commands.map(({ name, key, args }) => {
            const places = args.map((arg) => call.text(arg));
            return [name, call.key(key), places[0] ?? 1, places.at(-1) ?? 0];
          }),
        }));
      }),
    );
  }
}
