/** From the words that a rule has matched to a claim's value. */
import { anyOf, claim, ownership, valueIn, type Claim, type Companion } from '../facts/rules.js';
import { flagsOf, Is } from '../lexicon.js';
import { foldWord } from '../words.js';
import { companions, passing, topics } from './fact-words.js';

const END =
  /\s(?:now|nowadays|these days|anymore|any more|since|for|because|as|so|but|and|with|when|which|who|that|where|while|though|if|until|last|this|next|ago|too|also|already|again|recently|currently|yesterday|today|from|after|before|at the moment|right now|a lot|very much|at all|btw|by the way|please|actually|myself|instead|here|in (?:\d|january|february|march|april|may|june|july|august|september|october|november|december)|\w+ (?:days?|weeks?|months?|years?) (?:ago|back))\b|[(:;]|\s[-–—]\s/i;
const EMPTY =
  /^(?:it|its|that|this|these|those|them|him|her|his|you|your|their|me|us|there|here|what|how|when|where|why|who|the way|the idea|the fact|to be|being|not|no|so|all|some|any|one|such|very|too|more|of|in|on|at|about|with)\b/i;

export const value = (phrase: string | undefined, mostWords?: number): string | undefined =>
  valueIn(phrase?.replace(/^(?:an?|the) /i, ''), END, EMPTY, mostWords);

/** "Tea, jazz and long walks" is three values. */
export const values = (phrase = ''): (string | undefined)[] =>
  phrase
    .split(/, | and (?!then)| or /)
    .slice(0, 5)
    .map((item, i) =>
      i > 0 && (!value(phrase) || /\b(?:is|are|was|it|i|so|can|please|thanks?|sounds|lol)\b/i.test(item))
        ? undefined
        : value(item, 4),
    );

/** A place or a firm: capitalised, a token, or no everyday word. "In a hurry" and "in fear" are neither. */
export function proper(phrase: string | undefined): string | undefined {
  const name = value(phrase?.split(/,| (?:in|on|near) /)[0], 5);
  const flags = flagsOf(name?.toLowerCase().split(' ')[0] ?? '');
  return name &&
    (/^[\p{Lu}[]/u.test(name) ||
      !(flags & (Is.Common | Is.Ordinary)) ||
      flagsOf(name.toLowerCase()) & Is.Place)
    ? name
    : undefined;
}

/** "Moved to" also leads to a day, a product or another meeting room. */
export function place(phrase: string | undefined): string | undefined {
  const name = proper(phrase);
  const flags = flagsOf(foldWord(name ?? ''));
  return flags & (Is.Place | Is.Town) && !(flags & Is.Date)
    ? name
    : flags === 0 && !/\d/.test(name ?? '')
      ? name
      : undefined;
}

export const isName = (word: string | undefined): word is string =>
  /^(?:\[PERSON|\p{Lu}\p{Ll})/u.test(word ?? '') && word !== 'I';

export const THING = anyOf(Object.values(topics).flat());

export function companion(noun = '', name?: string): Companion {
  const link =
    Object.entries(companions).find(([, nouns]) => nouns.includes(noun.toLowerCase()))?.[0] ?? 'pet';
  return { noun: noun.toLowerCase(), link: link as Companion['link'], name };
}

export const animalOf = (breed = ''): string =>
  /coon|siamese|persian|ragdoll|sphynx|tabby|shorthair/i.test(breed) ? 'cat' : 'dog';

export function owned(thing: string | undefined, clue = thing, rest: Partial<Claim> = {}): Claim | undefined {
  const words = ` ${clue?.toLowerCase()} `;
  const topic = Object.keys(topics).find((key) => topics[key]?.some((word) => words.includes(` ${word} `)));
  return ownership(topic, thing, rest);
}

export const job = (phrase: string | undefined): string | undefined =>
  value(phrase?.split(/ (?:at|in|by|for|i|living|based) |,/i)[0], 3);
export const channel = (said = ''): string =>
  said.replace(/(?<!sm)s$/i, '').replace(/^(?:phone )?call$/i, 'phone');

/** "My X is Y" where X is one of the known predicates by another name. */
const SYNONYMS: [RegExp, string][] = [
  [/^(?:full |first )?name$/, 'name'],
  [/^(?:plan|tariff|subscription|package|tier)(?: plan)?$/, 'plan'],
  [/^(?:employer|company)$/, 'works_at'],
  [/^(?:job|job title|profession|occupation|role)$/, 'occupation'],
  [/^(?:city|town|home|home town)$/, 'lives_in'],
  [/^(?:preferred )?language$/, 'language'],
  [/^(?:native|first) language$|^mother tongue$/, 'speaks'],
  [/^e-?mail(?: address)?$/, 'email'],
  [/^(?:(?:phone|mobile|cell) )?number$/, 'phone'],
  [/^(?:home )?address$/, 'address'],
  [/^(?:birthday|date of birth)$/, 'birthday'],
  [/^preferred (?:contact|channel)/, 'contact_channel'],
];

export function attribute(said = '', phrase: string | undefined): Claim | undefined {
  const noun = said
    .toLowerCase()
    .replace(/^(?:new|current) /, '')
    .replace(/(?<=\b(?:fav|col|flav))o(?=r)/g, 'ou');
  const stated = value(phrase?.split(',')[0]);
  if (
    !stated ||
    /^old |\b(?:question|problem|issue|point|guess|concern|goal|dream|hope|fear|idea|answer|order|request)$/.test(
      noun,
    )
  )
    return undefined;
  // "My internet is slow" and "my card is not working" are how things stand today, not who the speaker is.
  const [first = ''] = stated.toLowerCase().split(' ');
  const identifies =
    /^[\p{Lu}\d[]/u.test(stated) ||
    /^an? /i.test(phrase ?? '') ||
    /^(?:favou?rite|preferred|usual) /.test(noun);
  if (passing.includes(first) || first === 'to' || (/(?:ing|ed|ly)$/.test(first) && !identifies))
    return undefined;
  if (stated.startsWith('[PHONE') && /phone|mobile|cell|number/.test(noun)) return claim('phone', stated);
  const known = SYNONYMS.find(([pattern]) => pattern.test(noun))?.[1];
  if (known) return claim(known, known === 'language' ? stated.replace(/ .*/, '') : stated);
  if (new RegExp(`^${THING}$`, 'i').test(noun)) return identifies ? owned(stated, noun) : undefined;
  const isAttribute =
    /\b(?:size|type|colou?r|style|team|sign|hobby|budget|seat|nationality|pronouns|major|timezone|time zone)$/.test(
      noun,
    );
  return identifies || isAttribute || flagsOf(first) === 0
    ? claim(noun.replaceAll(' ', '_'), stated)
    : undefined;
}
