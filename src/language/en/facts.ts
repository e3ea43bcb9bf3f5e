import { anyOf, calledBy, claim, has, NAME, rule, type FactGrammar } from '../facts/rules.js';
import { flagsOf, Is } from '../lexicon.js';
import {
  animalOf,
  attribute,
  channel,
  companion,
  isName,
  job,
  owned,
  place,
  proper,
  THING,
  value,
  values,
} from './fact-values.js';
import { breeds, companions, diets, languages, occupations } from './fact-words.js';

const KIN = anyOf(Object.values(companions).flat());
const BREED = anyOf(breeds);
const LANGUAGE = anyOf(languages);
const CHANNEL = String.raw`(?:e-?mail|text message|text|sms|phone call|phone|whatsapp|telegram|signal|chat|post|letter|call)s?`;
const ARE = '(?:i am|we are)';
const I = '(?:i|we)';
const HOW = String.raw`(?:(?:really|absolutely|also|just|still|totally|truly|do|so|very|severely|mildly|quite|fully|a big|a huge|big|huge|officially) ){0,2}`;

const RULES = [
  rule(String.raw`(?:^${ARE}|^this is|call me|i go by|^it is) (?<v>\[PERSON[\d_.]*\])(?!'s)`, ({ v }) => [
    claim('name', v),
  ]),
  rule(
    String.raw`i (?:am|just turned|turned) (?<v>\d\d)(?: years? old|(?=$|,| and | now| last| this| today| yesterday))`,
    ({ v }) => [claim('age', v)],
  ),
  rule(String.raw`i am an? (?<v>\d\d)[- ]year[- ]old(?: (?<job>\p{L}+))?`, ({ v, job: work = '' }) => [
    claim('age', v),
    occupations.test(work) && claim('occupation', work),
  ]),

  rule(
    String.raw`${I} ${HOW}(?:live|are living|am living|have lived|have been living|reside|(?:am|are) based|ended up|(?:have )?settled) in (?<v>.+)`,
    ({ v }) => [claim('lives_in', proper(v))],
  ),
  rule(
    String.raw`(?:${I} (?:have )?|^)(?:moved|relocated)(?: house| back| over)?(?: from [^,]{1,30}?)? to (?<v>.+)`,
    ({ v = '' }) => [
      v.startsWith('[ADDRESS')
        ? claim('address', proper(v))
        : !/\b(?:plan|tariff|tier|package)\b/i.test(v) && claim('lives_in', place(v)),
    ],
  ),
  rule(String.raw`${I} live at (?<v>\[ADDRESS[\d_.]*\])`, ({ v }) => [claim('address', v)]),
  rule(String.raw`${I} (?:no longer|do not) live in (?<v>.+)`, ({ v }) => [
    claim('lives_in', proper(v), { ended: true }),
  ]),

  rule(
    String.raw`i (?:also )?(?:work|am working|have worked|have been working|started working|started(?: a new job)?|got a (?:new )?job|am employed)(?: as an? (?<job>[^,]{1,30}?))? (?:at|for|by) (?<v>.+)`,
    ({ v, job: work }) => [
      claim('works_at', proper(v)),
      claim('occupation', job(work)),
      claim('occupation', job(/ as an? (.+)/.exec(v ?? '')?.[1])),
    ],
  ),
  rule(String.raw`i (?:have )?joined (?<v>.+?) as an? (?<job>.+)`, ({ v, job: work }) => [
    claim('works_at', proper(v)),
    claim('occupation', job(work)),
  ]),
  rule(String.raw`i (?:work|am working|qualified|have been working) as an? (?<v>.+)`, ({ v }) => [
    claim('occupation', job(v)),
  ]),
  rule(
    String.raw`(?:i am(?: officially| also)?|i have been|^as|^i am \[PERSON[\d_.]*\],) an? (?<v>.+)`,
    ({ v = '' }) => {
      const work = job(v);
      return work && occupations.test(work)
        ? [claim('occupation', work), claim('works_at', proper(/^[^,]{1,40}? (?:at|for) (.+)/.exec(v)?.[1]))]
        : [];
    },
  ),
  rule(
    String.raw`i (?:(?:no longer|do not) work (?:at|for)|(?:have )?(?:quit|left)(?: my job at)?) (?<v>.+)`,
    ({ v = '' }) => [
      /^my job\b/i.test(v)
        ? { predicate: 'works_at', value: '', ended: true }
        : claim('works_at', proper(v), { ended: true }),
    ],
  ),

  rule(
    String.raw`(?:${ARE} ${HOW}on|${I} (?:only )?(?:have|use|pay for|signed up for|subscribe to)) (?:the|your|an?) (?<v>[^,]{1,30}?) (?:plan|tariff|package|tier|subscription)`,
    ({ v }) => [claim('plan', value(v))],
  ),
  rule(
    String.raw`${ARE} ${HOW}on (?:the )?(?<v>basic|premium|pro|plus|standard|starter|free|gold|silver|platinum|unlimited|enterprise|business)(?=$|,| now| since| and| at)`,
    ({ v }) => [claim('plan', v)],
  ),
  rule(
    String.raw`(?:${I} (?:have )?|^)(?<how>switched|changed|moved|upgraded|downgraded)(?<what> (?:my|our) (?:plan|tariff|subscription))?(?: over)?(?: from [^,]{1,30}?)? to (?<v>.+)`,
    ({ how = '', what, v = '' }) => {
      const named = /^(.+?) (?:plan|tariff|package|tier|subscription)\b/i.exec(v)?.[1];
      const thing = named === undefined && what === undefined ? owned(value(v)) : undefined;
      return [
        thing ?? ((named ?? what ?? /graded$/i.exec(how)) ? claim('plan', value(named ?? v)) : undefined),
      ];
    },
  ),
  rule(String.raw`${ARE} (?:no longer|not) on (?:the )?(?<v>.+)`, ({ v }) => [
    claim('plan', value(v?.split(/,| plan| tariff/)[0]), { ended: true }),
  ]),
  rule(String.raw`${I} (?:have )?cancell?ed (?:my|our) (?:plan|subscription|tariff)`, () => [
    { predicate: 'plan', value: '', ended: true },
  ]),

  rule(String.raw`(?:my|our) (?:\p{L}+ )??(?<kin>${KIN})(?:,? (?<name>${NAME}))?`, ({ kin, name }) => [
    has(companion(kin, isName(name) ? name : undefined)),
  ]),
  rule(
    String.raw`(?:my|our) (?<kin>${KIN})(?:'s name is| is (?:called|named)) (?<name>${NAME})`,
    ({ kin, name }) => [has(companion(kin, name))],
  ),
  rule(String.raw`(?<name>${NAME}) is (?:my|our) (?<kin>${KIN})`, ({ kin, name }) => [
    isName(name) && !/^(?:This|That|It|He|She|Here)$/.test(name) && has(companion(kin, name)),
  ]),
  rule(
    String.raw`(?:${I} (?:also )?(?:have got|have|own|got|adopted|have adopted)|^(?=an? |another )) ?(?:an?|another|one|two|three) (?:[\p{L}\d-]+ ){0,3}?(?:(?<breed>${BREED})(?: (?:dog|cat|puppy|kitten))?|(?<kin>${KIN})s?)(?:,? (?:named|called) (?<called>${NAME})|,? (?<name>${NAME}))?`,
    ({ breed, kin, called, name }) => {
      const about = companion(kin ?? animalOf(breed), called ?? (isName(name) ? name : undefined));
      return [has(about), claim('breed', breed, { about })];
    },
  ),
  rule(String.raw`(?:my|our) (?<breed>${BREED})(?: (?<name>${NAME}))?`, ({ breed, name }) => [
    claim('breed', breed, { about: companion(animalOf(breed), isName(name) ? name : undefined) }),
  ]),
  rule(String.raw`i am married to (?<name>${NAME})`, ({ name }) => [
    isName(name) && has(companion('spouse', name)),
  ]),
  rule(
    String.raw`(?:my|our) (?<kin>${KIN})(?: ${NAME})? (?:died|passed away)|${I} (?:no longer|do not) have (?:an?|my|our|the) (?<gone>${KIN})`,
    ({ kin, gone }) => [{ ...has(companion(kin ?? gone)), ended: true }],
  ),
  rule(String.raw`${I} (?:got|are|am) divorced`, () => [{ predicate: 'partner', value: '', ended: true }]),
  rule(String.raw`i eat meat again`, () => [{ predicate: 'diet', value: '', ended: true }]),
  rule(String.raw`i (?:do not|cannot) eat (?<v>.+)`, ({ v }) =>
    values(v).map((item) => claim('does_not_eat', item)),
  ),
  rule(String.raw`^i am (?:at|with) (?<v>.+) now`, ({ v = '' }) => [
    (flagsOf(v.toLowerCase()) & (Is.Thing | Is.Place)) === Is.Thing && claim('works_at', proper(v)),
  ]),
  rule(String.raw`(?:^|please )(?<v>call|text|e-?mail|whatsapp) me (?:instead|from now on)`, ({ v }) => [
    claim('contact_channel', channel(v)),
  ]),
  rule(String.raw`^(?:please )?(?:do not|stop) (?<v>call|text|e-?mail)(?:ing)? me`, ({ v }) => [
    claim('contact_channel', channel(v), { ended: true }),
  ]),
  rule(String.raw`^(?<name>${NAME}) (?:has )?(?:died|passed away)`, ({ name }) => [
    isName(name) && { ...has(calledBy(name)), ended: true },
  ]),
  rule(String.raw`i am an? (?<v>${BREED})`, ({ v }) => [claim('breed', v)]),

  rule(
    String.raw`${I} (?<also>also )?(?:drive|ride|commute on|commute in) (?:an?|the) (?<v>.+)`,
    ({ v, also }) => [
      !/^hard bargain|^lot\b/.test(v ?? '') &&
        claim('vehicle', value(v?.split(/,| to /)[0], 4), {
          topic: also ? undefined : (owned(v)?.topic ?? 'car'),
        }),
    ],
  ),
  rule(
    String.raw`(?:${I} (?<also>also )?(?:have got|have|own|use|am using|are using|bought|have bought|got|am on)|^bought|^got) (?:an?|the) (?:new |brand new |used )?(?<v>.+)`,
    ({ v, also }) => {
      const thing = value(v?.split(/,| (?:to|on|in|about|at) /)[0], 4);
      return [
        !/\b(?:question|problem|issue|call|bill|number|case|charger|plan|contract|loan|insurance)\b/i.test(
          thing ?? '',
        ) && owned(thing, thing, also ? { topic: undefined } : {}),
      ];
    },
  ),
  rule(String.raw`(?<!sold )(?:my|our) (?:new )?(?<v>${THING}(?: .+)?)`, ({ v = '' }) => {
    // A make with its model: the words after it, for as long as they are capitalised or hold a digit.
    const model =
      /^\S+(?: (?:\p{Lu}|\p{L}{0,2}\d)[\p{L}\d-]*){0,2}/u.exec(v)?.[0].replace(/,$|(?<=\S) I$/, '') ?? '';
    return [/\p{Lu}\p{Ll}|\d/u.test(model) && !/'s/.test(model) && owned(model)];
  }),
  rule(
    String.raw`${I} (?:(?:have )?sold|got rid of|no longer (?:have|own|drive|use)|do not (?:have|own|drive|use)) (?:my|our|the|an?) (?<v>.+)`,
    ({ v }) => [owned(value(v?.split(',')[0]), undefined, { ended: true })],
  ),

  rule(
    String.raw`i ${HOW}(?:like|love|enjoy|adore|am ${HOW}(?:into|fond of|fan of|a fan of)) (?!to (?:know|ask|see|hear|get|have|order|book|cancel|speak|change))(?:to )?(?<v>.+)`,
    ({ v }) => values(v).map((item) => claim('likes', item)),
  ),
  rule(
    String.raw`i ${HOW}(?:hate|loathe|dislike|detest|cannot stand|do not ${HOW}(?:like|enjoy)|am not (?:a fan of|keen on|into)) (?!to )(?<v>.+)`,
    ({ v = '' }) =>
      values(v).map((item) =>
        /\bany ?more\b/.test(v) ? claim('likes', item, { ended: true }) : claim('dislikes', item),
      ),
  ),
  rule(String.raw`i no longer (?:like|love|enjoy) (?<v>.+)`, ({ v }) => [
    claim('likes', value(v), { ended: true }),
  ]),

  rule(
    String.raw`(?:${ARE}(?: also)?|${I} (?:have been|went|have gone|became|eat|keep|follow|do|am doing)|^as|^doing) (?:on )?(?:an? )?(?:strict |strictly |fully )?(?<v>${anyOf(diets)})`,
    ({ v }) => [claim('diet', v)],
  ),
  rule(String.raw`${ARE} (?:no longer|not) (?:an? )?(?<v>${anyOf(diets)})`, ({ v }) => [
    claim('diet', v, { ended: true }),
  ]),
  rule(String.raw`i am ${HOW}allergic to (?<v>.+)`, ({ v }) =>
    values(v).map((item) => claim('allergic_to', item)),
  ),
  rule(
    String.raw`i have an? (?:severe |mild |bad )?(?:(?<v>\p{L}+(?: \p{L}+)?) (?:allergy|intolerance)|allergy to (?<to>.+))|i am (?<of>\p{L}+) intolerant`,
    ({ v, to, of }) => [claim('allergic_to', value(v ?? to ?? of))],
  ),
  rule(String.raw`i am (?:no longer|not) allergic to (?<v>.+)`, ({ v }) => [
    claim('allergic_to', value(v), { ended: true }),
  ]),

  rule(String.raw`i ${HOW}(?:speak|am fluent in|am a native) (?<v>.+)`, ({ v = '' }) =>
    [...(v.split(/\bbut\b|\bnot\b/)[0]?.matchAll(new RegExp(LANGUAGE, 'gi')) ?? [])].map(([name]) =>
      claim('speaks', name),
    ),
  ),
  rule(
    String.raw`(?:i prefer|(?:^|please )(?:reply|answer|write|speak|talk|respond)(?: to)?(?: me)?(?: only)? in|^please use) (?<v>${LANGUAGE})`,
    ({ v }) => [claim('language', v)],
  ),
  rule(
    String.raw`(?:i prefer(?: to be (?:contacted|reached) (?:by|via|on))?|(?:^|please |only )(?:contact|reach|message) me (?:only )?(?:by|via|on|through|over)|way to (?:reach|contact) me is(?: by| via| on)?) (?<v>${CHANNEL})|^(?<only>${CHANNEL}) (?:only|is best|works best|is the best way|me instead)`,
    ({ v, only }) => [claim('contact_channel', channel(v ?? only))],
  ),

  rule(
    String.raw`^(?<v>[^,]{2,30}) is my (?:absolute )?(?<noun>(?:favou?rite|preferred)(?: \p{L}+)?)`,
    ({ v, noun = '' }) => [noun.includes(' ') ? attribute(noun, v) : claim('likes', value(v))],
  ),
  rule(
    String.raw`^(?:my|our) (?!${KIN}\b)(?<noun>\p{L}+(?:[ -]\p{L}+){0,2}?) (?:is|are|has changed to|changed to) (?<v>.+)`,
    ({ noun, v }) => [attribute(noun, v)],
  ),
  rule(
    String.raw`${I} (?:have )?(?:changed|updated) (?:my|our) (?<noun>\p{L}+(?: \p{L}+){0,2}?) to (?<v>.+)`,
    ({ noun, v }) => [attribute(noun, v)],
  ),
];

/** What is said of a relative or a pet is read by the same rules, as if they had said it: "my son is 7" as "I am 7". */
const OF_COMPANION = rule(
  String.raw`^(?:(?:my|our) (?<kin>${KIN})(?:,? (?<name>\[PERSON[\d_.]*\]|\p{L}+(?= is| has| \p{L}+s )),?)??|(?<pronoun>he|she|his|her)|(?<called>${NAME}))(?:(?:'s|(?<=^his|^her)) (?<own>.+)| (?<verb>is|has|lives|works|likes|loves|hates|drives|speaks|turned|moved) (?<rest>.+))`,
  ({ kin, name, pronoun, called, own, verb = '', rest }) => {
    if (called !== undefined && !isName(called)) return [];
    const about = called
      ? calledBy(called)
      : pronoun
        ? { noun: '', link: 'pet' as const }
        : companion(kin, isName(name) ? name : undefined);
    const firstPerson = { is: 'am', has: 'have' }[verb.toLowerCase()] ?? verb.replace(/s$/i, '');
    const clause = own === undefined ? `i ${firstPerson} ${rest}` : `my ${own}`;
    const claims = RULES.flatMap(({ pattern, claims: read }) => {
      const groups = pattern.exec(clause)?.groups;
      return groups ? read(groups) : [];
    });
    const age = /^i am (\d\d?)(?: years? old)?$/.exec(clause)?.[1];
    return [...claims, claim('age', age)].map((found) => found && !found.about && { ...found, about });
  },
);

export const facts: FactGrammar = {
  unasserted:
    /^(?:if|suppose|supposing|imagine|pretend|assume|assuming|say|let us say|what if|unless|translate|spell|define|write|repeat|how|what|where|why|who|which|(?:do|did|does|can|could|would|should|will|am|is|are) (?:i|you|we|my|it))\b|\b(?:said|says|told me|tells me|wrote|claims|thinks|asked|for example|hypothetically|just kidding)\b|\bin (?:spanish|french|german|italian|russian|chinese|japanese)$(?<!(?:reply|answer|write|speak|talk|respond|fluent).{0,30})/i,
  hedged:
    /\b(?:if|wish|hope|hoping|maybe|perhaps|might|would|could|will|going to|want to|wants to|plan to|planning|thinking (?:of|about)|used to|never|not sure|whether|dream|someday|one day|unless|tell me|in (?:19\d\d|20[01]\d)|years ago|as a (?:child|kid)|not that|not true)\b/i,
  clauseBreak:
    /[;:] | [-–—] |,? (?:but|because|so|although|though|since) (?=\S)| (?=if )|(?:,|,? and) (?=(?:i|we|my|our|he|she|his|her|it|never|call|love|hate|got|bought|based|living|text|email|message|please|do|does|can|could|will|is|what|how|which|an? \w+ (?:named|called))\b)/i,
  normalise: (clause) =>
    clause
      .replace(/\bi'?m\b/gi, 'i am')
      .replace(/\b(i|we)'ve\b/gi, '$1 have')
      .replace(/\bwe're\b/gi, 'we are')
      .replace(/\b(i|we)'d\b/gi, '$1 would')
      .replace(/'ll\b/gi, ' will')
      .replace(/\b(he|she|it|name)'s\b/gi, '$1 is')
      .replace(/\bcan'?t\b/gi, 'cannot')
      .replace(/\bdon'?t\b/gi, 'do not')
      .replace(
        /\b(i|we|am|are|have|is) (?:now|just|recently|currently|actually|finally|already|usually|mostly)(?= )(?! turned)/gi,
        '$1',
      )
      .replace(
        /^(?:(?:hi|hello|hey|oh|ok|okay|well|yes|yeah|no|actually|also|and|so|just|btw|by the way|fyi|update|note|now|anyway|remember(?: that)?)[,!]? )+/i,
        '',
      )
      .replace(/^((?:my|our) \w+)'s (?=an? )/i, '$1 is ')
      .replace(/^name is /i, 'my name is ')
      // People leave out "I" at the start.
      .replace(
        /^(?:finally )?(?=(?:love|hate|went|turned|started|settled|sold|work|live|drive|upgraded|downgraded) (?!you\b|it\b))/i,
        'i ',
      )
      .replace(/^(?=(?:based|living) in |(?:\w+ly )?allergic to |(?:not a|big|huge) fan of )/i, 'i am ')
      .replace(/^(?=been )/i, 'i have '),
  rules: [...RULES, OF_COMPANION],
  abbreviations: String.raw`\b(?:Dr|Mr|Mrs|Ms|St)`,
};
