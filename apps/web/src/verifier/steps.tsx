import './verifier.css';
import type { ComponentChild, VNode } from 'preact';
import type { DrawStep, MineStep } from '#audit/trace';
import { Card } from '../games/blackjack/card.js';
import { Board } from '../games/mines/board.js';
import { Grid } from '../parts/grid.js';

export function Step({
  title,
  text,
  children,
}: {
  title: string;
  text?: string;
  children?: ComponentChild;
}): VNode {
  return (
    <li class="step">
      <b>{title}</b>
      {text && <p class="muted small">{text}</p>}
      {children}
    </li>
  );
}

/** Labelled values. One that is undefined is left out. */
export function Values({ of }: { of: readonly (readonly [string, string | null | undefined])[] }): VNode {
  return (
    <dl class="values">
      {of
        .filter(([, value]) => typeof value === 'string')
        .map(([label, value], index) => (
          <div key={index}>
            <dt>{label}</dt>
            <dd>
              <code>{value}</code>
            </dd>
          </div>
        ))}
    </dl>
  );
}

function Block({ hash, draws }: { hash: string; draws: readonly DrawStep[] }): VNode {
  const isUsed = (at: number): boolean =>
    draws.some(({ offset, bytes }) => at >= offset && at < offset + bytes.length / 2);
  return (
    <code class="block">
      {hash
        .match(/../g)
        ?.map((byte, at) => (isUsed(at) ? <mark key={at}>{byte}</mark> : <span key={at}>{byte}</span>))}
    </code>
  );
}

interface ShoeStepsProps {
  readonly serverSeed: string;
  readonly clientSeed: string;
  readonly blocks: readonly string[];
  readonly draws: readonly (DrawStep & { readonly owner: string | undefined })[];
}

export function ShoeSteps({ serverSeed, clientSeed, blocks, draws }: ShoeStepsProps): VNode {
  return (
    <>
      <Step
        title="The seeds are hashed together"
        text="SHA-512 of the server seed and the client seed gives these bytes. The marked ones became the cards below."
      >
        <Values
          of={[
            ['Server seed', serverSeed],
            ['Client seed', clientSeed],
          ]}
        />
        {blocks.map((hash, block) => (
          <Block key={block} hash={hash} draws={draws.filter((step) => step.block === block)} />
        ))}
      </Step>
      <Step
        title="The bytes are the cards"
        text="Repeats and numbers beyond the shoe are skipped. With over 4 decks, a number is the low 9 bits of two bytes. The rank is the number mod 13, and the suit changes every 13."
      >
        <ul class="draws">
          {draws.map(({ card, position, bytes, draw, owner }) => (
            <li key={position}>
              <Card card={card} />
              <code>
                <mark>{bytes}</mark> {draw}
              </code>
              {owner}
            </li>
          ))}
        </ul>
      </Step>
    </>
  );
}

interface MineStepsProps {
  readonly title: string;
  readonly random: string;
  readonly size: number;
  readonly mines: readonly MineStep[];
  readonly picks?: readonly number[];
  readonly hit?: number | null;
}

export function MineSteps({ title, random, size, mines, picks, hit }: MineStepsProps): VNode {
  const tiles = mines.map(({ tile }) => tile);
  return (
    <Step
      title={title}
      text="Each mine comes from BLAKE2b of the random value and the mine's number: its first 8 bytes are a fraction, which picks among the tiles left."
    >
      <Values of={[['Random value', random]]} />
      <div class="mine-steps">
        <Board
          size={size}
          mines={tiles}
          picks={picks}
          hit={hit}
          isNumbered
          label={`Mines on tiles ${tiles.join(', ')}`}
        />
        <Grid
          label="How each mine was placed"
          heads={['Tile', 'Position', 'Fraction', 'Bytes']}
          rows={mines.map(({ bytes, fraction, tilesLeft, position, tile }) => [
            <b>{tile}</b>,
            `${position} of ${tilesLeft}`,
            fraction.toFixed(6),
            <code>{bytes}</code>,
          ])}
        />
      </div>
    </Step>
  );
}
