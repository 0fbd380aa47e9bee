import type { ComponentChildren, VNode } from 'preact';

export type FormValues = Readonly<Record<string, string | undefined>>;

/** Fields that were left blank are left out of the values. */
export function Form({
  onValues,
  children,
}: {
  onValues: (values: FormValues) => void;
  children: ComponentChildren;
}): VNode {
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        const entries = [...new FormData(event.currentTarget)];
        onValues(
          Object.fromEntries(
            entries.filter(([, value]) => typeof value === 'string' && value.trim() !== ''),
          ) as FormValues,
        );
      }}
    >
      {children}
    </form>
  );
}

interface FieldProps {
  readonly name: string;
  readonly label: string;
  readonly initial?: string;
  readonly isWhole?: boolean;
}

export function TextField({ name, label, initial, isWhole }: FieldProps): VNode {
  return (
    <label class={`field ${isWhole ? 'whole' : ''}`}>
      {label}
      <input name={name} defaultValue={initial} autocomplete="off" autocapitalize="none" spellcheck={false} />
    </label>
  );
}

/** `choices` gives the words for each value. The first is chosen at the start. */
export function ChoiceField({
  name,
  label,
  choices,
}: FieldProps & { choices: Record<string, string> }): VNode {
  return (
    <label class="field">
      {label}
      <select name={name}>
        {Object.entries(choices).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}
