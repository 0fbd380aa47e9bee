import type { VNode } from 'preact';

const SHIELD = 'M12 3l8 3v6c0 4.500-3.200 7.800-8 9-4.800-1.200-8-4.500-8-9V6z';

const PATHS = {
  verified: `${SHIELD}M8.500 12l2.500 2.500 4.500-5`,
  degraded: `${SHIELD}M12 8v5M12 16v.01`,
  failed: `${SHIELD}M9.500 9.500l5 5M14.500 9.500l-5 5`,
  shield: SHIELD,
  link: 'M10 14a4 4 0 005.700 0l3-3A4 4 0 0013 5.300l-1 1M14 10a4 4 0 00-5.700 0l-3 3A4 4 0 0011 18.700l1-1',
  eye: 'M2 12s3.600-7 10-7 10 7 10 7-3.600 7-10 7S2 12 2 12zM9 12a3 3 0 106 0 3 3 0 00-6 0',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  close: 'M6 6l12 12M18 6L6 18',
  back: 'M15 5l-7 7 7 7',
  next: 'M9 5l7 7-7 7',
  book: 'M12 21a9 9 0 100-18 9 9 0 000 18zM12 11v5M12 8v.01',
};

export function Icon({ name }: { name: keyof typeof PATHS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
