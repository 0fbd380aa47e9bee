import './board.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';

export function Gem(): VNode {
  return (
    <svg viewBox="0 0 40 40" aria-hidden="true">
      <path d="M11 7h18l8 10-17 18L3 17z" fill="#27c48a" />
      <path d="M11 7l3 10H3zM20 7l6 10H14z" fill="#a9f7d3" />
      <path d="M29 7l8 10H26zM14 17h12l-6 18z" fill="#62e3ad" />
      <path d="M26 17h11L20 35z" fill="#14986a" />
    </svg>
  );
}

export function Mine(): VNode {
  return (
    <svg viewBox="0 0 40 40" aria-hidden="true">
      <path
        d="M20 4v32M4 20h32M9 9l22 22M31 9L9 31"
        stroke="#14161c"
        stroke-width="3.500"
        stroke-linecap="round"
      />
      <circle cx="20" cy="20" r="11.500" fill="#14161c" />
      <circle cx="16" cy="16" r="3" fill="#fffc" />
    </svg>
  );
}

interface BoardProps {
  readonly size: number;
  readonly picks?: readonly number[];
  readonly hit?: number | null;
  readonly mines?: readonly number[] | null;
}

function tileAt(
  { picks, hit, mines }: BoardProps,
  tile: number,
): { kind: string; words: string; face?: VNode } {
  if (tile === hit) return { kind: 'hit', words: 'the mine that was hit', face: <Mine /> };
  if (picks?.includes(tile)) return { kind: 'safe', words: 'safe', face: <Gem /> };
  if (mines?.includes(tile)) return { kind: 'mine', words: 'mine', face: <Mine /> };
  return { kind: 'covered', words: 'covered' };
}

const sideOf = (size: number): number => Math.ceil(Math.sqrt(size));

/** A board to look at. */
export function Board(props: BoardProps & { label: string; isNumbered?: boolean }): VNode {
  return (
    <div class="board" role="img" aria-label={props.label} style={{ '--side': sideOf(props.size) }}>
      {Array.from({ length: props.size }, (_, tile) => {
        const { kind, face } = tileAt(props, tile);
        return (
          <span key={tile} class={`tile ${kind}`}>
            {face ?? (props.isNumbered && tile)}
          </span>
        );
      })}
    </div>
  );
}

/** The player's board: one stop for Tab, and arrow keys within it. */
export function OwnBoard(props: BoardProps & { onPick: ((tile: number) => void) | undefined }): VNode {
  const { size, onPick } = props;
  const side = sideOf(size);
  const [cursor, setCursor] = useState(0);
  const steer = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -side, ArrowDown: side }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    (event.currentTarget as HTMLElement).querySelectorAll('button')[cursor + step]?.focus();
  };
  return (
    <div
      class={`board own ${onPick ? 'live' : ''}`}
      role="group"
      aria-label="Your board"
      style={{ '--side': side }}
      onKeyDown={steer}
    >
      {Array.from({ length: size }, (_, tile) => {
        const { kind, words, face } = tileAt(props, tile);
        const pick = kind === 'covered' ? onPick : undefined;
        return (
          <button
            key={tile}
            class={`tile ${kind}`}
            tabIndex={tile === cursor ? 0 : -1}
            aria-label={`Row ${Math.floor(tile / side) + 1}, column ${(tile % side) + 1}: ${words}`}
            aria-disabled={!pick}
            onFocus={() => setCursor(tile)}
            onClick={() => pick?.(tile)}
          >
            {face}
          </button>
        );
      })}
    </div>
  );
}
