import { itemAt } from '../../src/platform/lists.js';

interface Line {
  name: string;
  /** One for each place on the horizontal axis. */
  values: readonly number[];
}

const PLOT = { left: 70, right: 520, top: 20, bottom: 300 };
const SIZE = { width: 720, height: 360 };
const COLOURS = ['#b3541e', '#5b8fc9', '#17467d'];

/** An SVG line chart with two logarithmic axes. Each line is named at its end. */
export function logChart(
  axes: { x: string; y: string },
  places: readonly number[],
  lines: readonly Line[],
): string {
  const powers = lines.flatMap(({ values }) => values.map(Math.log10));
  const [lowest, highest] = [Math.floor(Math.min(...powers)), Math.ceil(Math.max(...powers))];
  const x = scale(itemAt(places, 0), Math.max(...places), PLOT.left, PLOT.right);
  const y = scale(10 ** lowest, 10 ** highest, PLOT.bottom, PLOT.top);
  const decades = Array.from({ length: highest - lowest + 1 }, (_, i) => 10 ** (lowest + i));

  const parts = [
    `<title>${axes.y} by ${axes.x}</title>`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...decades.flatMap((value) => [
      `<path d="M${PLOT.left} ${y(value)}H${PLOT.right}" stroke="#ddd"/>`,
      label(value, PLOT.left - 8, y(value) + 4, 'text-anchor="end"'),
    ]),
    ...places.map((place) => label(place, x(place), PLOT.bottom + 20, 'text-anchor="middle"')),
    label(axes.x, (PLOT.left + PLOT.right) / 2, PLOT.bottom + 45, 'text-anchor="middle"'),
    label(axes.y, -(PLOT.top + PLOT.bottom) / 2, 18, 'text-anchor="middle" transform="rotate(-90)"'),
    ...lines.flatMap(({ name, values }, i) => {
      const colour = itemAt(COLOURS, i % COLOURS.length);
      const points = places.map((place, at) => [x(place), y(itemAt(values, at))] as const);
      return [
        `<polyline points="${points.join(' ')}" fill="none" stroke="${colour}" stroke-width="2"/>`,
        ...points.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="3" fill="${colour}"/>`),
        label(name, PLOT.right + 10, itemAt(points, points.length - 1)[1] + 4, `fill="${colour}"`),
      ];
    }),
  ];
  const frame = `viewBox="0 0 ${SIZE.width} ${SIZE.height}" font-family="sans-serif" font-size="13"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${frame}>\n${parts.join('\n')}\n</svg>\n`;
}

function scale(least: number, most: number, from: number, to: number): (value: number) => number {
  return (value) => Math.round(from + ((to - from) * Math.log(value / least)) / Math.log(most / least));
}

function label(text: string | number, x: number, y: number, attributes: string): string {
  return `<text x="${x}" y="${y}" ${attributes}>${text.toLocaleString('en')}</text>`;
}
