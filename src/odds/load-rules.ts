import { existsSync } from 'node:fs';
import { findPreset, parseRules, PRESETS, type BlackjackRules } from '#games/blackjack/rules';
import { GameInputError } from '#games/game';
import { readJsonFile } from '../input-file.js';
import { UsageError } from '../outcome.js';

const MAX_RULES_BYTES = 64 * 1024;

export const PRESET_NAMES = Object.keys(PRESETS).join(', ');

/** Runs one of the game's own checks, and turns its refusal into a usage error. */
export function orUsageError<Result>(prefix: string, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    throw error instanceof GameInputError ? new UsageError(prefix + error.message) : error;
  }
}

/** A preset's name wins over a file of the same name, which `./classic` still reaches. */
export async function loadRules(nameOrFile: string): Promise<BlackjackRules> {
  const preset = findPreset(nameOrFile.trim().toLowerCase());
  if (preset) return preset;
  const shown = JSON.stringify(nameOrFile);
  if (!existsSync(nameOrFile)) {
    throw new UsageError(`--rules ${shown} is neither a preset (${PRESET_NAMES}) nor a file`);
  }
  const input = await readJsonFile(nameOrFile, MAX_RULES_BYTES);
  return orUsageError(`in ${shown}: `, () => parseRules(input));
}
