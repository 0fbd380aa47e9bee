import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from './icon.js';

interface DialogProps {
  readonly title: string;
  readonly isWide?: boolean;
  readonly onClose: () => void;
  readonly children: ComponentChildren;
}

/** Open for as long as it is drawn. */
export function Dialog({ title, isWide, onClose, children }: DialogProps): VNode {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => element.current?.showModal(), []);
  return (
    <dialog ref={element} class={isWide ? 'wide' : ''} aria-labelledby={titleId} onClose={onClose}>
      <div class="dialog-head">
        <h2 id={titleId}>{title}</h2>
        <button class="quiet square" aria-label="Close" onClick={() => element.current?.close()}>
          <Icon name="close" />
        </button>
      </div>
      <div class="stack">{children}</div>
    </dialog>
  );
}

interface ConfirmProps {
  readonly label: string;
  readonly question: string;
  readonly onConfirm: () => void;
  /** What will follow from it. */
  readonly children: ComponentChildren;
}

/** A button for something that cannot be taken back. */
export function Confirm({ label, question, onConfirm, children }: ConfirmProps): VNode {
  const [isAsking, setAsking] = useState(false);
  const answer = (isYes: boolean) => (event: Event) => {
    (event.target as Element).closest('dialog')?.close();
    if (isYes) onConfirm();
  };
  return (
    <>
      <button onClick={() => setAsking(true)}>{label}</button>
      {isAsking && (
        <Dialog title={question} onClose={() => setAsking(false)}>
          <p>{children}</p>
          <div class="row end">
            <button onClick={answer(false)}>Cancel</button>
            <button class="danger" onClick={answer(true)}>
              {label}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
