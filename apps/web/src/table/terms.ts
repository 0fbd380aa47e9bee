import type { TableConfig } from '#protocol/table-view';
import { chips } from '../parts/chips.js';

export function limitsOf({ minBet, maxBet }: TableConfig): string {
  return `${chips(minBet)} to ${chips(maxBet)}`;
}

export function schemeOf({ scheme, entropy }: TableConfig): string {
  return (scheme === 'vrf' ? 'VRF' : 'Seed hash') + (entropy === 'beacon' ? ' + beacon' : '');
}
