import { anyOf, calledBy, claim, has, NAME, rule, type FactGrammar } from '../facts/rules.js';
import {
  attribute,
  companion,
  firstWord,
  isNoun,
  lemma,
  owned,
  proper,
  value,
  values,
} from './fact-values.js';
import { breeds, diets, kinForms, languages } from './fact-words.js';
import { readingsOf } from './morphology.js';

const KIN = anyOf(kinForms);
const BREED = anyOf(breeds);
const LANGUAGE = anyOf(languages);
const DIET = anyOf(diets);
const MY = '(?:мо[йяеёю]|моего|моей|моему|наш[аеу]?|нашего|нашей)';
/** Russian drops «я», but a verb in the past tense then has no person: it counts only at the start of its clause. */
const I = '(?:^|я |мы )';
const IS = '(?: [-–—]| это|:)?';

const RULES = [
  rule(String.raw`(?:меня зовут|зовут меня|зовите меня|^я|^это) (?<v>\[PERSON[\d_.]*\])`, ({ v }) => [
    claim('name', v),
  ]),
  rule(
    String.raw`(?:мне|^стукнуло|^исполнилось|\],) (?:исполнилось )?(?<v>\d\d)(?: года?| лет|$|(?=,))`,
    ({ v }) => [claim('age', v)],
  ),
  rule(
    String.raw`(?<!не )(?:живу|жив[её]м|проживаю|проживаем)(?: я| мы)?(?: \S+ (?:года?|лет))? во? (?<v>.+)|${I}(?:переехал[аи]?|перебрал(?:ся|ась|ись))(?: из \S+)? во? (?<to>.+)`,
    ({ v, to }) => [!/^[a-z]/i.test(to ?? '') && claim('lives_in', proper(v ?? to))],
  ),
  rule(String.raw`не (?:живу|жив[её]м) во? (?<v>.+)`, ({ v }) => [
    claim('lives_in', proper(v), { ended: true }),
  ]),
  rule(
    String.raw`(?:(?<!не )(?:работаю|тружусь)|${I}устроил(?:ся|ась))(?: (?<job>(?:\p{L}+[ыи]м )?\p{L}+(?:[ое]м|[ое]й)))?(?: (?:во?|на) (?<v>.+))?`,
    ({ job, v }) => [
      claim('occupation', lemma(job ?? / (\p{Ll}+(?:ом|ем))$/u.exec(v ?? '')?.[1])),
      claim('works_at', proper(v?.replace(/ \p{Ll}+(?:ом|ем)$/u, ''))),
    ],
  ),
  rule(
    String.raw`^я(?: по профессии| [-–—])? (?<v>\p{L}+(?:ист|тель|ор|ер|ик|лог|ант)(?:ка|ница)?|врач|повар|медсестра|юрист|студент(?:ка)?)`,
    ({ v = '' }) => [isNoun(v) && claim('occupation', v)],
  ),
  rule(String.raw`не работаю (?:во?|на) (?<v>.+)|${I}уволил(?:ся|ась)(?: из (?<from>.+))?`, ({ v, from }) => [
    { predicate: 'works_at', value: proper(v ?? from) ?? '', ended: true },
  ]),
  rule(
    String.raw`(?:${I}(?:переш[её]л|перешл[аи])(?: с (?:тарифа )?\S+)? на тариф|${I}(?:сменил[аи]?|поменял[аи]?) тариф на|${I}(?:подключил[аи]?|оформил[аи]?) (?:тариф|подписку)|(?:у меня|у нас|^) ?(?:тариф|подписка)(?: у меня)?${IS}|(?:^я|^мы|сижу) на тарифе) (?<v>.+)`,
    ({ v = '' }) => [
      (/^[\p{Lu}«"a-z]/u.test(v) ||
        !/^(?:VERB|PRTS|ADVB|PRCL|PREP)$/.test(readingsOf(firstWord(v)).partOfSpeech ?? '')) &&
        claim('plan', value(v.replace(/^[«"]([^»"]+)[»"].*/, '$1'), 3)),
    ],
  ),

  rule(
    String.raw`(?:${MY}|у (?:меня|нас)(?: есть)?|${I}(?:завел[аи]?|завёл|взял[аи]?)) (?<kin>${KIN})(?:(?: по (?:имени|кличке))? (?<name>${NAME}))?`,
    ({ kin, name }) => [has(companion(kin, name))],
  ),
  rule(String.raw`(?:^|мы с |я с )(?<kin>${KIN}) (?<name>\[PERSON[\d_.]*\])`, ({ kin, name }) => [
    has(companion(kin, name)),
  ]),
  rule(String.raw`${I}(?:развел(?:ся|ась|ись)|развёлся)`, () => [
    { predicate: 'partner', value: '', ended: true },
  ]),
  rule(
    String.raw`^(?:${MY} )?(?:(?<kin>${KIN})|(?<name>${NAME})) (?:умер(?:ла)?|погиб(?:ла)?)`,
    ({ kin, name }) => {
      const about = kin ? companion(kin) : calledBy(name);
      return [about && { about, predicate: '', value: '', ended: true }];
    },
  ),
  rule(
    String.raw`^(?:(?<pronoun>он|она)|(?<name>${NAME}))${IS} (?<breed>${BREED})`,
    ({ pronoun, name, breed }) => [
      claim('breed', lemma(breed), { about: pronoun ? { noun: '', link: 'pet' } : calledBy(name) }),
    ],
  ),
  rule(String.raw`${I}не ем (?<v>.+)`, ({ v }) =>
    values(v).map((item) => claim('does_not_eat', lemma(item))),
  ),
  rule(String.raw`${I}вернул(?:ся|ась|ись) на (?:тариф )?(?<v>.+)`, ({ v = '' }) => [
    /^[\p{Lu}«]/u.test(v) && readingsOf(firstWord(v)).place === 0 && claim('plan', value(v, 3)),
  ]),
  rule(String.raw`(?<kin>${KIN}) зовут (?<name>${NAME})`, ({ kin, name = '' }) => [
    has(companion(kin, name.charAt(0).toUpperCase() + name.slice(1))),
  ]),
  rule(
    String.raw`(?:${MY}|у (?:меня|нас)(?: есть)?) (?:(?<kin>${KIN})(?: (?<before>${NAME}))??(?: породы)?${IS} )?(?<breed>${BREED})(?:(?: по кличке)? (?<name>${NAME}))?`,
    ({ kin, breed, before, name }) => [
      claim('breed', lemma(breed), {
        about: companion(kin ?? (/кун|сфинкс/i.test(breed ?? '') ? 'кот' : 'собака'), before ?? name),
      }),
    ],
  ),
  rule(
    String.raw`^(?:${MY} )?(?<kin>${KIN})(?: \[PERSON[\d_.]*\])? (?<v>\d\d?) (?:года?|лет)`,
    ({ kin, v }) => [companion(kin) && claim('age', v, { about: companion(kin) })],
  ),
  rule(String.raw`^(?:${MY} )?(?<kin>${KIN})(?: \[PERSON[\d_.]*\])? жив[её]т во? (?<v>.+)`, ({ kin, v }) => [
    companion(kin) && claim('lives_in', proper(v), { about: companion(kin) }),
  ]),

  rule(String.raw`(?<!не )(?:езжу на|вожу) (?<v>.+)`, ({ v }) => [
    owned(value(v)) ?? (/^[\p{Lu}a-z]/u.test(v ?? '') && claim('vehicle', value(v), { topic: 'car' })),
  ]),
  rule(
    String.raw`(?:у (?:меня|нас)(?: есть| стоит)?|пользуюсь|${I}(?:купил|взял)[аи]?|на мо[её]м|^машина) (?:нов\p{L}+ )?(?<v>.+)`,
    ({ v = '' }) => [!/ (?:не|\p{L}+(?:ся|ет|ит|ал|ил))(?: |$)/u.test(v) && owned(value(v))],
  ),
  rule(String.raw`^(?<noun>\p{L}+) у (?:меня|нас) (?<v>.+)`, ({ noun, v = '' }) => [
    /^[\p{Lu}a-z]/u.test(v) && owned(value(v), noun),
  ]),
  rule(String.raw`${I}продал[аи]? (?:сво\p{L}+ )?(?<v>.+)`, ({ v }) => [
    owned(value(v), undefined, { ended: true }),
  ]),

  rule(String.raw`(?<!не )(?:люблю|обожаю|увлекаюсь|мне нрав[ия]тся) (?<v>.+)`, ({ v }) =>
    values(v).map((item) => claim('likes', item)),
  ),
  rule(
    String.raw`(?<more>больше )?(?:не люблю|ненавижу|терпеть не могу|не переношу|не выношу|^(?:меня )?бес[ия]т|мне не нрав[ия]тся) (?<v>.+)`,
    ({ v, more }) =>
      values(v).map((item) => (more ? claim('likes', item, { ended: true }) : claim('dislikes', item))),
  ),
  rule(String.raw`(?:^я|^мы|${I}стал[аи]?) (?<not>(?:больше )?не )?(?<v>${DIET})`, ({ v, not }) => [
    claim('diet', lemma(v), { ended: not !== undefined }),
  ]),
  rule(String.raw`(?:^|у меня )(?:сильная )?(?:аллергия(?: у меня)? на|непереносимость) (?<v>.+)`, ({ v }) =>
    values(v).map((item) => claim('allergic_to', lemma(item))),
  ),
  rule(String.raw`(?<!не )(?:говорю|владею|знаю) (?<v>.+)`, ({ v = '' }) =>
    [...v.matchAll(new RegExp(LANGUAGE, 'giu'))].map(([name]) =>
      claim('speaks', name.replace(/ск\p{L}*$/u, 'ский')),
    ),
  ),
  rule(
    String.raw`(?:отвечай|пиши|говори|общай)(?:те|тесь|ся)?(?: со)?(?: мне| мной)?(?: только)? (?:на |по-)(?<v>${LANGUAGE})`,
    ({ v }) => [claim('language', v?.replace(/ск\p{L}*$/u, 'ский'))],
  ),
  rule(
    String.raw`(?:пишите|связывайтесь|связываться|связь|свяжитесь)(?: со)?(?: мне| мной)?(?: только| лучше)* (?:в|по|на|через) (?<v>телеграм\p{L}*|telegram|whatsapp|в[ао]тсап\p{L}*|почт[еу]|смс|телефону|чате?)(?! \[)`,
    ({ v }) => [claim('contact_channel', lemma(v))],
  ),
  rule(
    String.raw`^${MY} (?!${KIN} )(?<noun>(?:(?:любим|нов|родн)\p{L}+ )?(?:день рождения|номер телефона|размер \p{L}+|\p{L}+))${IS} (?<v>.+)`,
    ({ noun, v }) => [attribute(noun, v)],
  ),
];

export const facts: FactGrammar = {
  unasserted:
    /^(?:если|допустим|представь\p{L}*|предположим|переведи\p{L}*|напиши|как|где|почему|какой|какая|сколько|кто)(?!\p{L})|(?<!\p{L})(?:сказал\p{L}?|говорит|пишет|написал\p{L}?|например|шучу|ли)(?!\p{L})/iu,
  hedged:
    /(?<!\p{L})(?:бы|если|хочу|хотим|хотел\p{L}*|мечтаю|планиру\p{L}+|собира\p{L}+|думаю|может|возможно|наверное|буду|будем|скоро|раньше|когда-то|никогда|в (?:19\d\d|20[01]\d)|лет назад)(?!\p{L})/iu,
  clauseBreak:
    /; |,? (?:но|а|потому что|так что|поэтому) |(?:,|,? и) (?=(?:я|мы|мне|мой|моя|моё|у меня|у нас|он|она|машина|взял|взяла|купил|купила|живу|работаю|люблю|езжу|тариф|теперь|сейчас|пишите|можно|как|что)(?!\p{L}))/iu,
  normalise: (clause) =>
    clause
      .replace(
        /(?<=^| )(?:сейчас|теперь|недавно|уже|вчера|очень|наконец|кстати|вообще|просто|свободно|давно|пожалуйста),? /giu,
        '',
      )
      .replace(/^(?:(?:привет|здравствуйте|добрый день|да|нет|ну|и|вот)[,!]? )+/iu, ''),
  rules: RULES,
  abbreviations: '(?:^| )г',
};
