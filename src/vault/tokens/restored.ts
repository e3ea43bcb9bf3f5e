import type { KnownValues } from '../../detect/known-values/known-values.js';
import type { MaskedText } from '../../domain/brands.js';
import type { Range } from '../../domain/pii.js';
import { TOKEN_PATTERN } from '../../domain/tokens.js';

/** A masked text with its values back in it, for a head to read. What is found in it leaves only masked. */
export class Restored {
  readonly text: string;
  readonly #tokens: (Range & { token: string })[] = [];

  constructor(masked: string, values: KnownValues) {
    let grown = 0;
    this.text = masked.replace(TOKEN_PATTERN, (token, type: string, _number, _variant, index: number) => {
      // A secret is not kept, and with its token in it a message would read as a template.
      const spelling = type === 'SECRET' ? '****' : values.restore(token);
      this.#tokens.push({ token, start: index + grown, end: index + grown + spelling.length });
      grown += spelling.length - token.length;
      return spelling;
    });
  }

  /** A part of the text as it is stored. A value that it touches is in it whole, as its token. */
  masked({ start, end }: Range): MaskedText {
    let [result, position] = ['', start];
    for (const own of this.#tokens.filter((token) => token.start < end && start < token.end)) {
      result += this.text.slice(position, own.start) + own.token;
      position = own.end;
    }
    return (result + this.text.slice(position, end)) as MaskedText;
  }
}
