import './fairness.css';
import type { VNode } from 'preact';
import { Icon } from '../parts/icon.js';
import { sentence } from '../parts/words.js';

interface FindingProps {
  readonly status: 'verified' | 'degraded' | 'failed';
  readonly title: string;
  readonly text?: string;
  readonly reasons?: readonly string[];
}

/** The answer to "was it fair?", above its working. */
export function Finding({ status, title, text, reasons = [] }: FindingProps): VNode {
  return (
    <div class={`finding ${status}`} role="status">
      <Icon name={status} />
      <div>
        <b>{title}</b>
        <p>{text}</p>
        {reasons.length > 0 && (
          <ul>
            {reasons.map((reason, index) => (
              <li key={index}>{sentence(reason)}</li>
            ))}
          </ul>
        )}
      </div>
    </div>
  );
}
