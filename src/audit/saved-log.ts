import { fstatSync, type Stats } from 'node:fs';
import { open, rename, rm, stat, type FileHandle } from 'node:fs/promises';
import { reasonFor } from '../input-stream.js';
import { UsageError } from '../outcome.js';

/** A copy of the log. It takes its name only when it is whole, so a failed download replaces nothing. */
export class SavedLog {
  private constructor(
    private readonly path: string,
    private readonly partial: string,
    private readonly file: FileHandle,
  ) {}

  /** `inputs` are never written over: an earlier log or a receipt may be the only evidence of a lie. */
  static async create(path: string, inputs: readonly (string | undefined)[]): Promise<SavedLog> {
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) throw cannotSave(path, 'it is not a plain file');
    for (const input of inputs) {
      const other = input === undefined ? undefined : await statInput(input).catch(() => undefined);
      if (existing && other?.ino === existing.ino && other.dev === existing.dev) {
        throw cannotSave(path, 'this audit reads that file; choose another name');
      }
    }
    const partial = `${path}.${process.pid}.partial`;
    return new SavedLog(path, partial, await explained(path, open(partial, 'w')));
  }

  async add(lines: readonly object[]): Promise<void> {
    await explained(
      this.path,
      this.file.appendFile(lines.map((line) => `${JSON.stringify(line)}\n`).join('')),
    );
  }

  async keep(): Promise<void> {
    await explained(this.path, this.file.sync());
    await explained(this.path, rename(this.partial, this.path));
  }

  async close(): Promise<void> {
    await this.file.close();
    await rm(this.partial, { force: true });
  }
}

async function statInput(input: string): Promise<Stats> {
  return input === '-' ? fstatSync(0) : stat(input);
}

function cannotSave(path: string, reason: string): UsageError {
  return new UsageError(`cannot save to ${JSON.stringify(path)}: ${reason}`);
}

function explained<Result>(path: string, work: Promise<Result>): Promise<Result> {
  return work.catch((error: unknown) => {
    throw cannotSave(path, reasonFor(error as NodeJS.ErrnoException));
  });
}
