import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Form, TextField, type FormValues } from '../parts/form.js';
import { useLoaded } from '../parts/hooks.js';
import { messageOf } from '../parts/words.js';
import type { Remote } from '../workers/remote.js';
import type { VerifyJobs } from '../workers/verify.worker.js';
import { BoardFindings, RecordsFindings, ShoeFindings } from './reports.js';

export interface KnownKeys {
  readonly key: string;
  /** The key history, as JSON. */
  readonly keys: string;
}

interface FormProps {
  readonly check: Remote<VerifyJobs>;
  readonly known?: KnownKeys;
  readonly show: (findings: Promise<VNode>) => void;
}

const CHECK = (
  <div class="row">
    <button class="primary">Check</button>
  </div>
);

function RecordForm({ check, known, show }: FormProps): VNode {
  const [file, setFile] = useState<File>();
  const submit = ({ text = '', key, keys }: FormValues): void =>
    show(
      check('records', file ?? new Blob([text]), key, keys).then((report) => <RecordsFindings {...report} />),
    );
  const take = (given: File | undefined, form: HTMLFormElement | null): void => {
    if (!given) return;
    setFile(given);
    // After the next drawing, which hands the form a handler that knows of the file.
    setTimeout(() => form?.requestSubmit());
  };
  return (
    <Form onValues={submit}>
      <div
        class="drop stack"
        onDragOver={(event) => event.preventDefault()}
        onDrop={(event) => {
          const dropped = event.dataTransfer?.files[0];
          if (dropped) event.preventDefault();
          take(dropped, event.currentTarget.closest('form'));
        }}
      >
        <label class="field">
          Paste a receipt, or drop a file of them here
          <textarea
            name="text"
            rows={5}
            spellcheck={false}
            placeholder='{"commitment": …, "lock": …, "result": …}'
            onInput={() => setFile(undefined)}
          />
        </label>
        <label class="row">
          <input
            class="unseen"
            type="file"
            onChange={({ currentTarget: input }) => {
              take(input.files?.[0], input.form);
              input.value = '';
            }}
          />
          <span class="button">Choose a file</span>
          <bdi class="muted small">{file?.name}</bdi>
        </label>
      </div>
      <details key={known?.keys}>
        <summary>
          {known
            ? "Keys to trust: this service's. Clear them for another service's receipt"
            : 'Keys to trust'}
        </summary>
        <div class="fields">
          <TextField name="key" label="A signing key that you got beforehand" initial={known?.key} isWhole />
          <TextField
            name="keys"
            label="The key history, from the service's /api/keys"
            initial={known?.keys}
            isWhole
          />
        </div>
      </details>
      {CHECK}
    </Form>
  );
}

function ShoeForm({ check, show }: FormProps): VNode {
  const submit = (values: FormValues): void =>
    show(
      check('shoe', { serverSeed: '', clientSeed: '', decks: '', cards: '', ...values }).then((report) => (
        <ShoeFindings {...report} />
      )),
    );
  return (
    <Form onValues={submit}>
      <p class="muted">
        For a site that deals from SHA-512 of a server seed and your seed, as Crypto.Games publishes.
      </p>
      <div class="fields">
        <TextField name="serverSeed" label="Server seed, revealed after the bet" isWhole />
        <TextField name="commitment" label="Commitment: the hash shown before the bet (optional)" isWhole />
        <TextField name="clientSeed" label="Client seed" isWhole />
        <TextField name="nonce" label="Nonce (optional)" />
        <TextField name="decks" label="Decks" initial="4" />
        <TextField name="cards" label="Cards to deal" initial="20" />
      </div>
      {CHECK}
    </Form>
  );
}

function BoardForm({ check, show }: FormProps): VNode {
  const submit = (values: FormValues): void =>
    show(check('board', { mines: '', size: '', ...values }).then((report) => <BoardFindings {...report} />));
  return (
    <Form onValues={submit}>
      <p class="muted">
        For a site that draws Mines from a VRF proof, as FameBet publishes. Give the proof, the random value,
        or both.
      </p>
      <div class="fields">
        <TextField name="publicKey" label="Public key" isWhole />
        <TextField name="request" label="Request" isWhole />
        <TextField name="proof" label="Proof" isWhole />
        <TextField name="random" label="Random value" isWhole />
        <TextField name="mines" label="Mines" initial="3" />
        <TextField name="size" label="Tiles" initial="25" />
      </div>
      {CHECK}
    </Form>
  );
}

const FORMS = { Receipt: RecordForm, 'Seed-hash blackjack': ShoeForm, 'VRF Mines': BoardForm };

function Tab({ Fields, ...props }: Omit<FormProps, 'show'> & { Fields: (props: FormProps) => VNode }): VNode {
  const [asked, setAsked] = useState<Promise<VNode>>();
  const { value, error } = useLoaded(() => asked, [asked]);
  return (
    <>
      {/* Findings for other values than those in the form would mislead. */}
      <div class="panel" onInput={() => setAsked(undefined)}>
        <Fields {...props} show={setAsked} />
      </div>
      {asked && (
        <section
          class="panel stack"
          aria-label="Findings"
          tabIndex={-1}
          key={value ? 'found' : 'open'}
          ref={focusOn}
        >
          {value ??
            (error ? (
              <p class="bad" role="alert">
                {messageOf(error)}
              </p>
            ) : (
              <p class="muted">Checking…</p>
            ))}
        </section>
      )}
    </>
  );
}

function focusOn(element: HTMLElement | null): void {
  element?.focus();
}

export function Verifier(props: Omit<FormProps, 'show'>): VNode {
  const [tab, setTab] = useState('Receipt');
  return (
    <>
      <div class="tabs" role="group" aria-label="What to check">
        {Object.keys(FORMS).map((name) => (
          <button key={name} aria-pressed={name === tab} onClick={() => setTab(name)}>
            {name}
          </button>
        ))}
      </div>
      {Object.entries(FORMS).map(
        ([name, Fields]) => name === tab && <Tab key={name} Fields={Fields} {...props} />,
      )}
    </>
  );
}
