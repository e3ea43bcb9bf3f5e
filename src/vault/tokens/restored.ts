import type { KnownValues } from '../../detect/known-values/known-values.js';
import type { MaskedText } from '../../domain/brands.js';
import type { Range } from '../../domain/pii.js';
import { TOKEN_PATTERN } from '../../domain/tokens.js';

/** Masked text with its values restored, for a head to read. Parts of it may leave only through `masked`. */
export class Restored {
  readonly text: string;
  readonly #tokens: (Range & { token: string })[] = [];

  constructor(masked: string, values: KnownValues) {
    let grown = 0;
    this.text = masked.replace(TOKEN_PATTERN, (token, type: string, _number, _variant, index: number) => {
      // Secrets are not stored. Asterisks replace the token, which would make the message read like a template.
      const spelling = type === 'SECRET' ? '****' : values.restore(token);
      this.#tokens.push({ token, start: index + grown, end: index + grown + spelling.length });
      grown += spelling.length - token.length;
      return spelling;
    });
  }

  /** Returns a range of the text in masked form. A value that overlaps the range appears as its whole token. */
  masked({ start, end }: Range): MaskedText {
    let [result, position] = ['', start];
    for (const own of this.#tokens.filter((token) => token.start < end && start < token.end)) {
      result += this.text.slice(position, own.start) + own.token;
      position = own.end;
    }
    return (result + this.text.slice(position, end)) as MaskedText;
  }
}
