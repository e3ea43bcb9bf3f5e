/** `[PERSON_2.1]` is type PERSON, number 2, variant 1. The first spelling of a value is variant 0. */
export interface Token {
  type: string;
  number: number;
  variant: number;
  /** A team's tokens read `[TEAM_PERSON_1]`, so that they can stand beside a user's in one prompt. */
  team?: true;
}

/** A numbered token, or a bare one such as `[EMAIL]`, which stands for no value in particular. */
export const TOKEN_PATTERN =
  /\[(?:TEAM_)?([A-Z]{2,24}(?:_[A-Z]{1,24}){0,3})(?:_([1-9]\d{0,5})(?:\.([1-9]\d{0,5}))?)?\]/g;

export function formatToken({ type, number, variant, team }: Token): string {
  return `[${team ? 'TEAM_' : ''}${type}_${number}${variant === 0 ? '' : `.${variant}`}]`;
}

export function bareToken(type: string): string {
  return `[${type}]`;
}

export function numberedTokensIn(text: string): Token[] {
  if (!text.includes('[')) return [];
  return [...text.matchAll(TOKEN_PATTERN)].flatMap(([token, type = '', number, variant]) =>
    number === undefined
      ? []
      : [
          {
            type,
            number: Number(number),
            variant: Number(variant ?? 0),
            ...(isTeamToken(token, type) && { team: true as const }),
          },
        ],
  );
}

/** Makes numbered tokens bare: all of them, or all but a team's. */
export function withBareTokens(text: string, { keepTeams = false } = {}): string {
  return text.replace(TOKEN_PATTERN, (token, type: string) =>
    keepTeams && isTeamToken(token, type) ? token : bareToken(type),
  );
}

function isTeamToken(token: string, type: string): boolean {
  return token.startsWith(`[TEAM_${type}`);
}
