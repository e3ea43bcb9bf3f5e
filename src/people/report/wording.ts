/** The report's plain words for memveil's own terms. */
import type { KnownValue } from '../../detect/known-values/entry.js';
import { MEMVEIL } from '../../domain/access.js';
import type { Role } from '../../domain/roles.js';
import { formatToken, TOKEN_PATTERN } from '../../domain/tokens.js';
import { html, type Html } from '../../platform/html.js';

const TYPE_NAMES: Record<string, string> = {
  PERSON: 'name',
  EMAIL: 'e-mail address',
  PHONE: 'phone number',
  BIRTH_DATE: 'date of birth',
  HANDLE: 'user name',
  CARD: 'card number',
  ACCOUNT: 'account number',
  CONTRACT: 'customer or contract number',
  IP: 'IP address',
  MAC: 'device address',
  IMEI: 'device number',
  SIM: 'SIM card number',
  PLATE: 'number plate',
  PASSPORT: 'passport number',
  DRIVER_LICENSE: 'driving licence number',
  ID: 'identity number',
};

/** A short name in capitals, such as IBAN or SSN, is the usual name of its type. */
export function typeName(type: string): string {
  return TYPE_NAMES[type] ?? (/^[A-Z]{2,5}$/.test(type) ? type : type.toLowerCase().replaceAll('_', ' '));
}

export const SPEAKERS: Record<Role, string> = {
  user: 'You',
  assistant: 'The assistant',
  system: 'The service',
  developer: 'The service',
  tool: 'A tool of the assistant',
  function: 'A tool of the assistant',
};

/** The root key and the command line have no name of their own. */
export function agentName(agent: string): string {
  return ['root', 'cli', MEMVEIL].includes(agent) ? 'our system' : `"${agent}"`;
}

const DAY_FORMAT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });

export function dayOf(time: string | number): string {
  return DAY_FORMAT.format(new Date(time));
}

export function timeOf(time: string | number): string {
  return `${dayOf(time)}, ${new Date(time).toISOString().slice(11, 16)}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Shows masked text, with the person's own values restored and each other token as a few plain words. */
export type ShowText = (masked: string) => Html;

export function textShower(own: readonly KnownValue[]): ShowText {
  const spellings = new Map(own.map(({ token, spelling }) => [formatToken(token), spelling]));
  return (masked) => {
    const pieces: (Html | string)[] = [];
    let position = 0;
    for (const { 0: token, 1: type = '', index } of masked.matchAll(TOKEN_PATTERN)) {
      const words = type === 'SECRET' ? 'password or code, never stored' : `${typeName(type)} hidden`;
      pieces.push(
        masked.slice(position, index),
        spellings.get(token) ?? html`<span class="hidden">[${words}]</span>`,
      );
      position = index + token.length;
    }
    return html`<span class="text" dir="auto">${pieces}${masked.slice(position)}</span>`;
  };
}
