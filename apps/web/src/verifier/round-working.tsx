import type { VNode } from 'preact';
import type { CheckedRound } from '#audit/check-record';
import type { Explanation } from '#audit/explain';
import type { MinesView } from '#games/mines/view';
import type { Result } from '#protocol/statements';
import { chips } from '../parts/chips.js';
import { Grid } from '../parts/grid.js';
import { MineSteps, ShoeSteps, Step, Values } from './steps.js';

type SeatName = (seat: number) => string;

function Deal({
  round,
  explanation,
  seatName,
}: {
  round: CheckedRound;
  explanation: Explanation;
  seatName: SeatName;
}): VNode {
  if (explanation.game === 'blackjack') {
    const draws = explanation.cards.map((step) => ({
      ...step,
      owner: step.to === 'dealer' ? 'Dealer' : seatName(step.to),
    }));
    return <ShoeSteps {...explanation} draws={draws} />;
  }
  const { rules, seats } = round.view as MinesView;
  return (
    <>
      {explanation.boards.map(({ seat, random, mines }, index) => (
        <MineSteps
          key={seat}
          title={`The mines are placed: ${seatName(seat)}`}
          random={random}
          size={rules.size}
          mines={mines}
          picks={seats[index]?.picks}
          hit={seats[index]?.hit}
        />
      ))}
    </>
  );
}

function Payouts({ result: { moves, payouts }, seatName }: { result: Result; seatName: SeatName }): VNode {
  const movesOf = (seat: number): string =>
    moves
      .filter((made) => made.seat === seat)
      .map(({ move, timeout }) => (timeout ? `${move} (timeout)` : move))
      .join(', ');
  return (
    <Step title="The moves and payouts, as recorded">
      <Grid
        label="Moves and payouts"
        heads={['Seat', 'Moves', 'Staked', 'Paid']}
        rows={payouts.map(({ seat, staked, payout }) => [
          seatName(seat),
          movesOf(seat) || 'none',
          chips(staked),
          chips(payout),
        ])}
      />
    </Step>
  );
}

interface WorkingProps {
  readonly round: CheckedRound;
  readonly explanation: Explanation | undefined;
  readonly ownSeat?: number;
}

/** The steps from the commitment to each card or mine. */
export function RoundWorking({ round, explanation, ownSeat }: WorkingProps): VNode {
  const { commitment, lock, ending } = round;
  const seatName: SeatName = (seat) => (seat === ownSeat ? 'You' : `Seat ${seat}`);
  const result = ending.type === 'result' ? ending : undefined;
  return (
    <ol class="working">
      <Step
        title={`The house commits to round ${commitment.round} at ${commitment.table}`}
        text="It signs this before any bet."
      >
        <Values
          of={[
            ['Commitment', round.commitmentHash],
            ['Server seed hash', commitment.serverSeedHash],
            ['VRF key', commitment.vrfKey],
            ['Signing key', commitment.signingKey],
          ]}
        />
      </Step>
      {lock && (
        <Step title="The bets are locked" text="Each holds only the SHA-256 of its player's seed.">
          <Values
            of={lock.bets.map(({ seat, amount, seedHash }) => [
              `${seatName(seat)}, bet ${chips(amount)}`,
              seedHash,
            ])}
          />
        </Step>
      )}
      {ending.type === 'cancellation' && (
        <Step
          title="The round is cancelled before its lock"
          text={`Every bet is returned. The reason given: ${ending.reason.replace('-', ' ')}.`}
        />
      )}
      {result && (
        <Step
          title="The secrets are revealed"
          text="Each must match the hash or key that was given for it above."
        >
          <Values
            of={[
              ['Server seed', result.serverSeed],
              [`Beacon ${lock?.beaconRound ?? ''}`, result.beaconSignature],
              ...(lock?.bets ?? []).map(
                ({ seat }, index) =>
                  [seatName(seat), result.seeds && (result.seeds[index] ?? '(withheld)')] as const,
              ),
              ...(explanation?.vrf ?? []).flatMap(
                ({ request, proof, output }) =>
                  [
                    ['VRF request', request],
                    ['Its proof', proof],
                    ['Its output', output],
                  ] as const,
              ),
            ]}
          />
        </Step>
      )}
      {explanation && <Deal round={round} explanation={explanation} seatName={seatName} />}
      {result && <Payouts result={result} seatName={seatName} />}
    </ol>
  );
}
