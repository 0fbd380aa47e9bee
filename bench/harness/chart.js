import { CONTENDERS } from '../contenders/catalog.js';
import { show } from './report.js';

const [WIDTH, LABEL_WIDTH, BAR_SPACE, TOP, ROW] = [720, 220, 440, 60, 36];

/** Bars of rounds per CPU-second, with a whisker from the lowest run to the highest. */
export function drawChart(rounds) {
  const rows = Object.entries(rounds)
    .map(([name, { roundsPerCpuSecond }]) => ({ name, ...roundsPerCpuSecond }))
    .sort((a, b) => b.median - a.median);
  const longest = Math.max(...rows.map(({ max }) => max));
  const x = (value) => Math.round(LABEL_WIDTH + (BAR_SPACE * value) / longest);
  const bars = rows.map(({ name, median, min, max }, index) => {
    const y = TOP + index * ROW;
    const fill = name === 'cutcard' ? '#14794f' : '#a3adb8';
    return `  <text x="${LABEL_WIDTH - 10}" y="${y + 17}" text-anchor="end">${CONTENDERS[name].title}</text>
  <rect x="${LABEL_WIDTH}" y="${y}" width="${x(median) - LABEL_WIDTH}" height="24" fill="${fill}"/>
  <path d="M${x(min)} ${y + 7}v10m0 -5H${x(max)}m0 -5v10" stroke="#1c2127" fill="none"/>
  <text x="${x(max) + 8}" y="${y + 17}">${show(median)}</text>`;
  });
  const height = TOP + rows.length * ROW + 4;
  const title = 'Five-seat blackjack rounds per CPU-second, server and Redis together';
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" role="img" font-family="sans-serif" font-size="14" fill="#1c2127">
  <title>${title}</title>
  <rect width="${WIDTH}" height="${height}" fill="#fff"/>
  <text x="16" y="26" font-weight="bold">${title}</text>
  <text x="16" y="45" font-size="12">Longer is better. Bars are medians; whiskers span the runs.</text>
${bars.join('\n')}
</svg>
`;
}
