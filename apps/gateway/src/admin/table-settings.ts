import { findPreset, PRESETS } from '#games/blackjack/rules';
import { GAME_NAMES } from '#games/catalog';
import { GameInputError } from '#games/game';
import { RefusalError } from '#protocol/errors';
import { ID_PATTERN, type EntropySource, type Scheme } from '#protocol/statements';
import { MAX_AMOUNT, MAX_SEATS, type TableConfig } from '#protocol/table-view';
import { checkConfig, MAX_CLOCK_MS, MIN_CLOCK_MS } from '#table/config';
import { DISPLAY_NAME } from '../fields.js';
import { isShared, USUAL_TABLE, withUsualEntropy, type Beacon } from '../tables/usual-table.js';
import { ChoiceField, ObjectField, TextField, UncheckedField, WholeField } from './field.js';

const optional = { optional: true };
const Clock = (description: string): PropertyDecorator =>
  WholeField(MIN_CLOCK_MS, MAX_CLOCK_MS, description, optional);

class Clocks {
  @Clock('from the first bet to the lock') betMs?: number;
  @Clock('to reveal a seed') revealMs?: number;
  @Clock('to make a move') moveMs?: number;
  @Clock('how long a seat is kept without a bet') idleMs?: number;
}

/** Whatever is left out stays as it is. */
export class TableChange {
  @TextField(DISPLAY_NAME, '1 to 40 printable characters', optional)
  name?: string;

  @ChoiceField(GAME_NAMES, optional)
  game?: string;

  @UncheckedField({
    description: 'the fields of the rules to set, or for blackjack the name of a preset',
    oneOf: [{ type: 'object' }, { type: 'string', enum: Object.keys(PRESETS) }],
  })
  rules?: unknown;

  @ChoiceField(['vrf', 'seed-hash'], optional)
  scheme?: Scheme;

  @ChoiceField(['players', 'beacon'], optional)
  entropy?: EntropySource;

  @TextField(/^[0-9a-f]{64}$/i, 'the hash of a drand chain: 64 hex digits', optional)
  chain?: string;

  @WholeField(1, MAX_SEATS, 'the number of seats', optional)
  seats?: number;

  @WholeField(1, MAX_AMOUNT, 'in hundredths of a chip', optional)
  minBet?: number;

  @WholeField(1, MAX_AMOUNT, 'in hundredths of a chip', optional)
  maxBet?: number;

  @WholeField(1, Number.MAX_SAFE_INTEGER, 'the largest payout at Mines, in hundredths of a chip', optional)
  maxPayout?: number;

  @ObjectField(Clocks, optional)
  clocks?: Clocks;
}

export class NewTable extends TableChange {
  @TextField(ID_PATTERN, '1 to 64 letters, digits, - or _')
  id!: string;
}

export function createdConfig({ id, ...settings }: Readonly<NewTable>, beacon: Beacon): TableConfig {
  const { game } = settings;
  if (game === undefined)
    throw new RefusalError('input.invalid', `game must be one of ${GAME_NAMES.join(', ')}`);
  const usual = { ...USUAL_TABLE, name: id.slice(0, 40), game, rules: {} };
  return changedConfig(usual, settings, beacon, true);
}

/** Throws `RefusalError`. */
export function changedConfig(
  base: TableConfig,
  change: Readonly<TableChange>,
  beacon: Beacon,
  isNew = false,
): TableConfig {
  const { rules, maxPayout, clocks, chain, ...plain } = change;
  let config = { ...base, ...given(plain), clocks: { ...base.clocks, ...(clocks && given(clocks)) } };
  if (change.entropy === undefined && (isNew || !isShared(base))) config = withUsualEntropy(config, beacon);
  const kept = config.entropy === 'beacon' ? (config.chain ?? beacon.chains[0]) : undefined;
  try {
    const chosen = chain?.toLowerCase() ?? kept;
    if (chosen !== undefined && !beacon.chains.includes(chosen)) {
      throw new GameInputError(
        'chain',
        `must be one that the service is set up for: ${beacon.chains.join(', ')}`,
      );
    }
    const keptRules = config.game === base.game ? (base.rules as object) : {};
    return checkConfig({
      ...config,
      chain: chosen,
      rules: { ...keptRules, ...ruleFields(config.game, rules), ...given({ maxPayout }) },
    });
  } catch (error) {
    throw error instanceof GameInputError ? new RefusalError('input.invalid', error.message) : error;
  }
}

function ruleFields(game: string, rules: unknown = {}): object {
  if (typeof rules === 'object' && rules !== null && !Array.isArray(rules)) return rules;
  const preset = game === 'blackjack' && typeof rules === 'string' && findPreset(rules.trim().toLowerCase());
  if (preset) return preset;
  throw new GameInputError(
    'rules',
    `must be an object, or for blackjack one of ${Object.keys(PRESETS).join(', ')}`,
  );
}

function given<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Partial<Fields>;
}
