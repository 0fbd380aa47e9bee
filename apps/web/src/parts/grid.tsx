import type { ComponentChild, VNode } from 'preact';

interface GridProps {
  readonly label: string;
  readonly heads: readonly string[];
  readonly rows: readonly (readonly ComponentChild[])[];
  /** What tells each row from the others, where rows come and go. */
  readonly ids?: readonly string[];
  /** On a narrow screen each row becomes a card, so that its buttons stay in view. */
  readonly folds?: boolean;
}

export function Grid({ label, heads, rows, ids, folds }: GridProps): VNode {
  return (
    <div class={`scrolls ${folds ? 'folds' : ''}`} role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {heads.map((head) => (
              <th key={head} scope="col">
                {head || <span class="unseen">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={ids?.[row] ?? row}>
              {cells.map((cell, column) => (
                <td key={column} data-head={heads[column]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
