import { SetupError } from '#store/setup-error';
import { describeFailure, openDatabase } from './database.js';
import { askDirectly, type ArgumentsOf, type Operation } from './operations.js';
import type { Database, DatabasePlace } from './schema.js';

export type Task =
  | { readonly place: DatabasePlace; readonly name: Operation; readonly args: unknown[] }
  | { readonly name: 'close' };

/** An error's class does not survive the trip between threads, so it travels as data. */
export type Answer = { readonly result: unknown } | { readonly failure: string; readonly isSetup: boolean };

let opening: Promise<Database> | undefined;

export default async function work(task: Task): Promise<Answer> {
  try {
    if (task.name === 'close') return { result: await (await opening)?.sql.destroy() };
    opening ??= openDatabase(task.place).catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return { result: await askDirectly(await opening)(task.name, ...(task.args as ArgumentsOf<Operation>)) };
  } catch (error) {
    const isSetup = error instanceof SetupError;
    return { failure: isSetup ? error.message : describeFailure(error), isSetup };
  }
}
