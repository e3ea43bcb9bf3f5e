import type { KnownPredicate } from '../../domain/predicates.js';
import type { Instant } from '../../platform/time.js';
import type { Pattern } from '../words.js';

/** What one clause says, before it is placed in the graph. */
export interface Claim {
  /** The relative or pet that the claim is about. Absent for the speaker. */
  about?: Companion | undefined;
  predicate: string;
  value: string;
  /** The value holds no longer. An empty value then stands for any. */
  ended?: boolean;
  /** What sort of device or vehicle it is. A new one of a sort replaces the old. */
  topic?: string | undefined;
  /** With `ended`, the value was never true. */
  denied?: boolean;
  /** With `ended`, the value stands in the speaker's turn before, and not in this one. */
  ofTurnBefore?: boolean;
  /** The claim corrects a slip. A `bare` value takes its meaning from the speaker's turn before. */
  corrects?: 'slip' | 'bare';
  /** When an announced change takes effect. */
  from?: Instant;
  /** How probable each predicate is, where the words alone may not settle it. */
  odds?: Partial<Record<string, number>>;
  confidence?: number;
}

export interface Companion {
  /** Empty for a pronoun, which is the last companion named, and for a bare name. */
  noun: string;
  /** How it is linked to the speaker. */
  link: KnownPredicate;
  name?: string | undefined;
  /** The noun stands in the speaker's turn before, and this one has only a pronoun. */
  ofTurnBefore?: boolean;
}

/** A pattern over one clause of masked text, and what a match means. Groups are named. */
export interface FactRule {
  pattern: RegExp;
  claims: (groups: Record<string, string | undefined>) => (Claim | false | undefined)[];
}

export interface FactGrammar {
  /** A sentence that matches is a question, a condition or somebody else's words, and states nothing. */
  unasserted: RegExp;
  /** A clause that matches is a wish, a plan, a doubt or the past. */
  hedged: RegExp;
  /** Where one clause ends and the next begins. */
  clauseBreak: RegExp;
  /** Brings a clause to the form that the rules expect, such as by spelling out "I'm". */
  normalise(clause: string): string;
  /** Every rule is tried. A claim that several make counts once. */
  rules: readonly FactRule[];
  /** Abbreviations whose full stop ends no sentence, with the boundary before them. */
  abbreviations?: Pattern;
}

/** Builds a rule from a pattern's source. It matches whole words, in any letter case. */
export function rule(source: string, claims: FactRule['claims']): FactRule {
  return { pattern: new RegExp(String.raw`(?<![\p{L}\d])(?:${source})(?![\p{L}\d])`, 'iu'), claims };
}

/** A claim, unless the value is missing. */
export function claim(
  predicate: string,
  value: string | undefined,
  rest: Partial<Claim> = {},
): Claim | undefined {
  return value ? { predicate, value, ...rest } : undefined;
}

/** A claim to own a device or a vehicle, unless its sort is unknown. */
export function ownership(
  topic: string | undefined,
  thing: string | undefined,
  rest: Partial<Claim>,
): Claim | undefined {
  if (topic === undefined) return undefined;
  return claim(topic === 'car' || topic === 'bike' ? 'vehicle' : 'device', thing, { topic, ...rest });
}

/** A companion is claimed by any claim about it. This one says only that it exists. */
export function has(about: Companion): Claim;
export function has(about: Companion | undefined): Claim | undefined;
export function has(about: Companion | undefined): Claim | undefined {
  return about && { about, predicate: '', value: '' };
}

/** Somebody who is known only by name here. The graph says who it is, if anyone. */
export const calledBy = (name = ''): Companion => ({ noun: '', link: 'pet', name });

/** The pattern of a name in masked text: a token, or one word. */
export const NAME = String.raw`(?:\[PERSON[\d_.]*\]|\p{L}+)`;

/** The value at the start of a phrase: up to where `end` matches, and only if that is short and `empty` does not match it. */
export function valueIn(
  phrase: string | undefined,
  end: RegExp,
  empty: RegExp,
  mostWords = 5,
): string | undefined {
  const value = phrase?.split(end)[0]?.replace(/^[\s"'«]+|[\s"'».!]+$/g, '');
  return value && value.split(/\s+/).length <= mostWords && !empty.test(value) && !value.includes('[SECRET')
    ? value
    : undefined;
}

export function anyOf(words: readonly string[]): string {
  return `(?:${words
    .toSorted((a, b) => b.length - a.length)
    .join('|')
    .replaceAll('*', '\\p{L}*')})`;
}
