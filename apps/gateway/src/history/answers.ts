import { ApiProperty, ApiPropertyOptional } from '../api-docs.js';
import type { StoredTransfer } from '#history/read-books';
import type { PlayerRound, StoredRound } from '#history/read-rounds';
import { RefusalError } from '#protocol/errors';
import type { RoundRecord } from '#protocol/statements';

// The classes describe answers to OpenAPI, and are never instantiated.

/** A page, with its items under the given name. */
export type Listed<Name extends string, Item> = Record<Name, Item[]> & { next: number | null };

const Whole = (description?: string): PropertyDecorator => ApiProperty({ type: 'integer', description });
const CHIPS = 'In hundredths of a chip.';

export class RecordAnswer implements RoundRecord {
  @ApiProperty({ description: 'A signed note.' }) commitment!: string;
  @ApiPropertyOptional({ description: 'A signed note. A cancelled round has none.' }) lock?: string;
  @ApiProperty({ description: 'A signed note: the result or the cancellation.' }) result!: string;
}

class RoundItem {
  @ApiProperty() table!: string;
  @Whole() round!: number;
  @Whole('Its place in the log.') index!: number;
  @Whole('When it ended.') unixMs!: number;
  @Whole(CHIPS) staked!: number;
  @Whole(CHIPS) payout!: number;
}

class TableRoundItem extends RoundItem implements StoredRound {
  @Whole('The seats that played, which leaves out withheld ones.') seats!: number;
  @ApiProperty() record!: RecordAnswer;
}

class OwnRoundItem extends RoundItem implements PlayerRound {
  @ApiProperty({ description: 'Its leaf hash in the log, in hex.' }) hash!: string;
  @Whole() seat!: number;
  @ApiProperty({ description: 'The seed never came, and the bet was returned.' }) withheld!: boolean;
}

class TransferItem implements StoredTransfer {
  @Whole() number!: number;
  @ApiProperty() id!: string;
  @ApiProperty({ enum: ['buy-in', 'cash-out', 'grant', 'deposit', 'withdrawal', 'forfeit', 'write-off'] })
  kind!: StoredTransfer['kind'];
  @ApiProperty() player!: string;
  @ApiPropertyOptional() table?: string;
  @Whole(CHIPS) amount!: number;
  @Whole() unixMs!: number;
}

class PageAnswer {
  @ApiProperty({ type: 'integer', nullable: true, description: 'Pass it as `before` for the next page.' })
  next!: number | null;
}

export class TableRoundsAnswer extends PageAnswer {
  @ApiProperty({ type: [TableRoundItem] }) rounds!: TableRoundItem[];
}

export class OwnRoundsAnswer extends PageAnswer {
  @ApiProperty({ type: [OwnRoundItem] }) rounds!: OwnRoundItem[];
}

export class TransfersAnswer extends PageAnswer {
  @ApiProperty({ type: [TransferItem] }) transfers!: TransferItem[];
}

export class ProofAnswer {
  @ApiProperty({ type: [String], description: 'Base64 hashes, in the order of RFC 6962.' }) proof!: string[];
}

export class RoundProofAnswer extends ProofAnswer {
  @Whole("The round's place in the log.") index!: number;
  @ApiProperty({ description: 'The signed checkpoint that the proof leads to.' }) checkpoint!: string;
}

/** Throws `RefusalError` where there is no proof because the log has not reached `size`. */
export function proofAnswer(hashes: readonly Uint8Array[] | undefined, size: number): { proof: string[] } {
  if (!hashes) throw new RefusalError('input.invalid', `the log has fewer than ${size} entries`);
  return { proof: hashes.map((hash) => Buffer.from(hash).toString('base64')) };
}
