/** Markup that `html` made, and which is therefore not escaped again. */
class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template in which every value is escaped, unless it came from such a template. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  // The formatter indents templates, which would double the page.
  return new Markup(parts.map((part, i) => part.replace(/\n\s*/g, '\n') + textOf(values[i])).join(''));
}

export function textOf(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (content === false || content === undefined) return '';
  if (typeof content === 'object') return content.map(textOf).join('');
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function code(text: string): Content {
  return html`<code>${text}</code>`;
}

/** A description, whose only markup is `code`. */
export function prose(text = ''): Content {
  return text.split(/`([^`]+)`/).map((piece, i) => (i % 2 === 1 ? code(piece) : piece));
}

export function joined(items: readonly Content[], separator: string): Content {
  return items.map((item, i) => [i > 0 && separator, item]);
}
