import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';

export function useRedraw(): () => void {
  const [, setDraws] = useState(0);
  return () => setDraws((count) => count + 1);
}

/** Draws the component again whenever the source changes. */
export function useChanges(source: { on(name: 'change', listener: () => void): () => void }): void {
  const redraw = useRedraw();
  useLayoutEffect(() => source.on('change', redraw), [source]);
}

export interface Loaded<Value> {
  readonly value?: Value;
  readonly error?: unknown;
}

/** Runs `load` whenever `inputs` change. An answer to earlier inputs is never shown. */
export function useLoaded<Value>(load: () => Promise<Value> | undefined, inputs: unknown[]): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value> & { inputs?: unknown[] }>({});
  useEffect(() => {
    let isWanted = true;
    load()?.then(
      (value) => isWanted && setLoaded({ value, inputs }),
      (error: unknown) => isWanted && setLoaded({ error, inputs }),
    );
    return () => {
      isWanted = false;
    };
  }, inputs);
  return loaded.inputs?.every((input, index) => input === inputs[index]) ? loaded : {};
}

/** Single keys, which do nothing while the player is typing or a dialog is open. */
export function useShortcuts(actions: Readonly<Record<string, (() => void) | undefined>>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).matches('input:not([type=checkbox]), textarea, select');
      if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      const action = latest.current[event.key.toLowerCase()];
      if (!action || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', press);
    return () => removeEventListener('keydown', press);
  }, []);
}

/** State that outlasts the page. */
export function usePreference<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const item = `cutcard:preference:${name}`;
  const [value, setValue] = useState(
    () => (JSON.parse(localStorage.getItem(item) ?? 'null') as Value | null) ?? initial,
  );
  return [
    value,
    (next) => {
      localStorage.setItem(item, JSON.stringify(next));
      setValue(next);
    },
  ];
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Cutcard`;
  }, [title]);
}
