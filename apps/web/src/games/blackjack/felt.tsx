import './blackjack.css';
import type { VNode } from 'preact';
import type { BlackjackRules } from '#games/blackjack/rules';
import type { Cards } from '#games/blackjack/total';
import type { BlackjackSeat, BlackjackView, Hand, HandResult } from '#games/blackjack/view';
import { ChipStack } from '../../parts/chip-stack.js';
import { chips, signedChips, toneOf } from '../../parts/chips.js';
import { Nameplate } from '../../table/nameplate.js';
import type { SceneProps } from '../game-view.js';
import { Card } from './card.js';

const OPENING_CARD_MS = 220;
const SEAT_MS = 45;

export const RESULT_WORDS: Record<HandResult, string> = {
  blackjack: 'Blackjack',
  win: 'Win',
  push: 'Push',
  lose: 'Lose',
  bust: 'Bust',
  surrender: 'Surrender',
};

function Total({ of: { total, soft }, isOpen }: { of: Cards; isOpen: boolean }): VNode {
  return (
    <span key={total} class={`total ${total > 21 ? 'over' : ''}`}>
      {soft && isOpen && total < 21 ? `${total - 10}/${total}` : total}
    </span>
  );
}

function HandOnFelt({ seat, hand, index }: { seat: BlackjackSeat; hand: Hand; index: number }): VNode {
  const isSplit = seat.hands.length > 1;
  const net = (hand.payout ?? hand.stake) - hand.stake;
  const result = hand.result ?? (hand.status === 'bust' || hand.status === 'blackjack' ? hand.status : null);
  return (
    <div class={`hand ${isSplit && seat.activeHand === index ? 'active' : ''}`}>
      <div class="cards" style={{ '--count': hand.cards.length }}>
        {hand.cards.map((card, at) => (
          <Card
            key={`${at}${card}`}
            card={card}
            arrives="dealt"
            delayMs={at < 2 && !isSplit ? at * OPENING_CARD_MS + seat.lane * SEAT_MS : 0}
          />
        ))}
        <Total of={hand} isOpen={hand.status === 'open'} />
      </div>
      {result ? (
        <span class={`result ${result === 'bust' ? 'bad' : result === 'blackjack' ? 'good' : toneOf(net)}`}>
          {RESULT_WORDS[result]} {net !== 0 && signedChips(net)}
        </span>
      ) : (
        <ChipStack amount={hand.stake} />
      )}
    </div>
  );
}

function Spot({ table, stage, onSit, number }: SceneProps<BlackjackView> & { number: number }): VNode {
  const seat = stage.seats.find((taken) => taken.seat === number);
  const dealt = stage.play?.seats.find((playing) => playing.seat === number);
  const bet = stage.bets.find((placed) => placed.seat === number && !placed.withheld);
  const offCentre = number - (table.view.config.seats - 1) / 2;
  const kind = !seat && !dealt ? 'free' : number === table.seat?.seat ? 'own' : '';
  return (
    <div
      class={`spot ${kind}`}
      role="group"
      aria-label={seat?.name ?? 'Free seat'}
      style={{ '--off': offCentre, '--hands': dealt?.hands.length ?? 1 }}
    >
      {dealt ? (
        <div class="hands" key={stage.round}>
          {dealt.hands.map((hand, index) => (
            <HandOnFelt key={index} seat={dealt} hand={hand} index={index} />
          ))}
        </div>
      ) : !seat && onSit ? (
        <button class="circle" aria-label={`Sit in seat ${number}`} onClick={() => onSit(number)}>
          Sit
        </button>
      ) : (
        <div class="circle">{bet && <ChipStack amount={bet.amount} />}</div>
      )}
      {dealt && dealt.insurance > 0 && (
        <span class="tag">
          Insured{' '}
          {dealt.insurancePayout === null
            ? chips(dealt.insurance)
            : signedChips(dealt.insurancePayout - dealt.insurance)}
        </span>
      )}
      {seat && <Nameplate table={table} seat={seat} />}
    </div>
  );
}

function Lettering({ rules }: { rules: BlackjackRules }): VNode {
  return (
    <svg class="lettering" viewBox="0 0 600 96" aria-hidden="true">
      <path id="upper-arc" d="M20 -14Q300 100 580 -14" />
      <path id="lower-arc" d="M0 8Q300 128 600 8" />
      <path class="rule" d="M40 38Q300 128 560 38" />
      <text class="pays">
        <textPath href="#upper-arc" startOffset="50%">
          BLACKJACK PAYS {rules.blackjackPays.replace(':', ' TO ')}
        </textPath>
      </text>
      <text>
        <textPath href="#lower-arc" startOffset="50%">
          Dealer {rules.hitSoft17 ? 'hits soft 17' : 'stands on all 17s'}
          {rules.insurance && ' · Insurance pays 2 to 1'}
        </textPath>
      </text>
    </svg>
  );
}

export function Felt(props: SceneProps<BlackjackView>): VNode {
  const { config } = props.table.view;
  const { play, round } = props.stage;
  const dealer = play?.dealer;
  return (
    <section class={`felt blackjack ${config.scheme}`} aria-label="The table">
      <div class="shoe" aria-hidden="true">
        <Card />
        <i />
        <Card />
      </div>
      <div class="dealer" role="group" aria-label="Dealer">
        {dealer ? (
          <div class="cards" key={round} style={{ '--count': Math.max(2, dealer.cards.length) }}>
            {dealer.cards.map((card, at) => (
              <Card
                key={at}
                card={card}
                arrives={at === 1 ? 'turned' : 'dealt'}
                delayMs={at === 0 ? OPENING_CARD_MS / 2 : 0}
              />
            ))}
            {dealer.holeHidden && <Card key="hole" arrives="dealt" delayMs={1.5 * OPENING_CARD_MS} />}
            <Total of={dealer} isOpen={false} />
          </div>
        ) : (
          <div class="outline" />
        )}
      </div>
      <Lettering rules={config.rules as BlackjackRules} />
      <div class="spots">
        {Array.from({ length: config.seats }, (_, number) => (
          <Spot key={number} {...props} number={number} />
        ))}
      </div>
    </section>
  );
}
