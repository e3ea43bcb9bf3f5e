/** Markup that is safe to put in a page. Only `html` makes it. */
export class Html {
  constructor(readonly source: string) {}
}

type Content = Html | string | number | false | null | undefined | readonly Content[];

/** A template in which every inserted text is escaped, so that text can never become markup. */
export function html(markup: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(markup.reduce((page, piece, i) => page + sourceOf(contents[i - 1]) + piece));
}

function sourceOf(content: Content): string {
  if (content instanceof Html) return content.source;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(sourceOf).join('');
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
