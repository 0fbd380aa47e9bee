import type { VNode } from 'preact';
import { OPENING_DEAL, type ShoeCheck } from '#audit/published-shoe';
import type { ShoeTrace } from '#audit/trace';
import { Finding } from '../fairness/finding.js';
import { chips } from '../parts/chips.js';
import { Grid } from '../parts/grid.js';
import type { BoardReport, RecordsReport } from '../workers/verify.worker.js';
import { RoundWorking } from './round-working.js';
import { MineSteps, ShoeSteps, Step, Values } from './steps.js';
import { summarize } from './summary.js';

export function RecordsFindings({ outcome, shown, explanation }: RecordsReport): VNode {
  return (
    <>
      <Finding {...summarize(outcome)} />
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
          status={notes.length > 0 ? 'degraded' : 'verified'}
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
