import type { VNode } from 'preact';
import type { RoundsOutcome } from '#audit/check-records';
import { OPENING_DEAL, type ShoeCheck } from '#audit/published-shoe';
import type { ShoeTrace } from '#audit/trace';
import { Finding } from '../fairness/finding.js';
import { chips } from '../parts/chips.js';
import { Grid } from '../parts/grid.js';
import { counted } from '../parts/words.js';
import type { BoardReport, RecordsReport } from '../workers/verify.worker.js';
import { RoundWorking } from './round-working.js';
import { MineSteps, ShoeSteps, Step, Values } from './steps.js';

const KEY_ADVICE: Record<RoundsOutcome['keysCheckedAgainst'], string> = {
  nothing: "No key was given, so anyone could have signed this. Add the service's signing key to be sure.",
  key: 'The signing key is the one that you gave. Add the key history to check the VRF keys too.',
  history: 'The keys are in the key history, which was taken on trust. Add a signing key to pin it.',
  'key-and-history': 'The keys are in the key history, which follows from the pinned key.',
};

export function RecordsFindings({ outcome, shown, explanation }: RecordsReport): VNode {
  const { ok, rounds, problems, problemCount, withheldSeats, cutShortRounds, revokedKeyRounds } = outcome;
  const remarks = [
    withheldSeats > 0 &&
      `${counted(withheldSeats, 'seat')} marked withheld: only its player knows whether the seed was sent`,
    cutShortRounds > 0 &&
      `${counted(cutShortRounds, 'round')} ended by timeouts after a revocation or a restore`,
    revokedKeyRounds > 0 &&
      `${counted(revokedKeyRounds, 'round')} made with a key that has since been revoked`,
    problemCount > problems.length && `and ${counted(problemCount - problems.length, 'more problem')}`,
  ].filter((remark) => remark !== false);
  const reasons = problems.map(({ line, message }) =>
    rounds > 1 && line !== undefined ? `line ${line}: ${message}` : message,
  );
  return (
    <>
      <Finding
        status={!ok ? 'failed' : outcome.keysCheckedAgainst === 'nothing' ? 'degraded' : 'verified'}
        title={
          ok ? `${counted(rounds, 'round')} verified` : `Failed, with ${counted(problemCount, 'problem')}`
        }
        text={ok ? KEY_ADVICE[outcome.keysCheckedAgainst] : undefined}
        reasons={[...reasons, ...remarks]}
      />
      {shown && <RoundWorking round={shown} explanation={explanation} />}
    </>
  );
}

export function ShoeFindings(shoe: ShoeCheck & ShoeTrace): VNode {
  const { ok, commitment, problems, notes, serverSeedHash, draws } = shoe;
  const reasons = [...problems, ...notes];
  return (
    <>
      {!ok ? (
        <Finding status="failed" title="The server seed does not match the commitment" reasons={reasons} />
      ) : commitment === null ? (
        <Finding
          status="degraded"
          title="These seeds deal these cards"
          text="Add the commitment to check that the server seed was fixed before your bet."
          reasons={reasons}
        />
      ) : (
        <Finding
          status="verified"
          title="The server seed matches the commitment"
          text="Compare the cards below with those that you were dealt."
          reasons={reasons}
        />
      )}
      <ol class="working">
        <Step title="The server seed is hashed">
          <Values
            of={[
              ['Its SHA-256', serverSeedHash],
              ['Commitment', commitment],
            ]}
          />
        </Step>
        <ShoeSteps {...shoe} draws={draws.map((step) => ({ ...step, owner: OPENING_DEAL[step.position] }))} />
      </ol>
    </>
  );
}

export function BoardFindings({ proof, random, size, mines, payouts }: BoardReport): VNode {
  return (
    <>
      {!proof ? (
        <Finding
          status="degraded"
          title="This random value draws this board"
          text="Add the public key, request and proof to check where it came from."
        />
      ) : proof.problems.length > 0 ? (
        <Finding status="failed" title="The proof does not hold" reasons={proof.problems} />
      ) : (
        <Finding
          status="verified"
          title="The proof is valid"
          text="This key can prove no other random value for this request. Compare the board below with yours."
        />
      )}
      {random !== null && (
        <ol class="working">
          <MineSteps title="The mines are placed" random={random} size={size} mines={mines} />
          <Step
            title="What a bet of 1 pays"
            text="The published code works in floating point, and sometimes pays another amount."
          >
            <Grid
              label="Payouts"
              heads={['Safe picks', 'Exactly', 'Floating point, if it differs']}
              rows={payouts.map(({ picks, exact, published }) => [
                picks,
                chips(exact),
                exact === published ? '' : <b class="warn">{chips(published)}</b>,
              ])}
            />
          </Step>
        </ol>
      )}
    </>
  );
}
