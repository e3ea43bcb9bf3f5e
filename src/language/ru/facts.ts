import {
  anyOf,
  calledBy,
  claim,
  has,
  NAME,
  ownership,
  rule,
  valueIn,
  type Claim,
  type Companion,
  type FactGrammar,
} from '../fact-rules.js';
import { list } from '../language.js';
import { foldWord } from '../words.js';
import { readingsOf } from './morphology.js';

const companions = {
  partner: list('жена, муж, супруга, супруг, невеста, жених, парень'),
  child: list('сын, дочь, дочка, ребенок'),
  relative: list('мама, мать, папа, отец, сестра, брат, бабушка, дедушка'),
  pet: list('собака, пес, щенок, кот, кошка, котенок, попугай, хомяк, кролик, черепаха, лошадь'),
};

const topics: Record<string, string[]> = {
  phone: list('телефон, смартфон, айфон, iphone, самсунг, samsung, galaxy, pixel, xiaomi, сяоми, redmi'),
  laptop: list('ноутбук, ноут, компьютер, макбук, macbook, thinkpad'),
  tablet: list('планшет, айпад, ipad'),
  router: list('роутер, модем, keenetic, tp-link'),
  tv: list('телевизор'),
  bike: list('велосипед, мотоцикл, самокат'),
  car: list(
    'машина, автомобиль, лада, тойота, киа, хендай, шкода, рено, ниссан, мазда, хонда, тесла, фольксваген, солярис, камри, kia, toyota, hyundai, skoda, bmw',
  ),
};

const END =
  /\s(?:уже|сейчас|теперь|больше|давно|недавно|вчера|сегодня|года?|лет|месяца?|назад|потому|так как|но|а|и|если|когда|где|котор\p{L}+|что|чтобы|с|со|для|из|после|пока|тоже|очень|в прошл\p{L}+|на прошл\p{L}+|\d+ (?:год|лет|месяц)\p{L}*)(?![\p{L}])|[(:;,]|\s[-–—]\s/iu;
const EMPTY =
  /^(?:это\p{L}*|то|так\p{L}*|тебя|вас|его|ее|её|их|все|всё|когда|как|что|тут|там|здесь|не|нет|ваш\p{L}*|тво\p{L}+)(?![\p{L}])/iu;
const value = (phrase: string | undefined, mostWords = 4): string | undefined =>
  valueIn(phrase, END, EMPTY, mostWords);
const values = (phrase = ''): (string | undefined)[] =>
  phrase
    .split(/ и (?:на )?|, (?:на )?/)
    .slice(0, 4)
    .map((item, i) => (i === 0 || isNoun(item) ? value(item, 3) : undefined));

const firstWord = (phrase = ''): string => foldWord(phrase.split(/[ ,]/)[0] ?? '');
const isNoun = (phrase: string): boolean => (readingsOf(firstWord(phrase)).partOfSpeech ?? 'NOUN') === 'NOUN';

/** The dictionary form of one word, in the letter case that it had: «в Казани» and «в Казань» are one town. */
function lemma(word: string | undefined): string | undefined {
  if (!word || !/^[а-яё-]+$/i.test(word)) return word;
  const base = readingsOf(foldWord(word)).lemma ?? word;
  return /^\p{Lu}/u.test(word)
    ? base.replace(/(?<=^|-)\p{L}(?=\p{L}{3})/gu, (letter) => letter.toUpperCase())
    : base;
}

function proper(phrase: string | undefined): string | undefined {
  const name = value(phrase?.replace(/^(?:городе?|г\.|компани[июя]) /i, '').split(/ (?:в|на|по) /)[0], 3);
  return name && (/^[\p{Lu}[«a-z]/u.test(name) || readingsOf(firstWord(name)).common < 0.5)
    ? lemma(name)
    : undefined;
}

function companion(word: string | undefined, name?: string): Companion | undefined {
  const noun = foldWord(lemma(word?.toLowerCase()) ?? '');
  const link = Object.entries(companions).find(([, nouns]) => nouns.includes(noun))?.[0];
  return link === undefined
    ? undefined
    : { noun, link: link as Companion['link'], name: /^[\p{Lu}[]/u.test(name ?? '') ? name : undefined };
}

function owned(thing: string | undefined, clue = thing, rest: Partial<Claim> = {}): Claim | undefined {
  const words = (clue ?? '').split(' ').map((word) => foldWord(lemma(word) ?? ''));
  const topic = Object.keys(topics).find((key) => topics[key]?.some((word) => words.includes(word)));
  return ownership(topic, thing, rest);
}

const KIN = anyOf(
  list(
    'жен*, муж*, парень, супруг*, сын*, доч*, ребен*, мам*, пап*, отец, отца, сестр*, брат*, бабушк*, дедушк*, собак*, пес, пёс, пса, щен*, кот*, кошк*, попуга*, хомяк*, кролик*, черепах*',
  ),
);
const BREED = anyOf(
  list(
    'лабрадор*, овчарк*, хаски, корги, такс*, пудел*, бигл*, спаниел*, шпиц*, мопс*, терьер*, ретривер*, мейн-кун*, сфинкс*',
  ),
);
const LANGUAGE = anyOf(
  list(
    'русск*, английск*, немецк*, французск*, испанск*, итальянск*, китайск*, японск*, украинск*, татарск*, казахск*, турецк*, польск*',
  ),
);
const DIET = anyOf(list('вегетариан*, веган*, пескетариан*'));
const MY = '(?:мо[йяеёю]|моего|моей|моему|наш[аеу]?|нашего|нашей)';
/** Russian drops «я», but a verb in the past tense then has no person: it counts only at the start of its clause. */
const I = '(?:^|я |мы )';
const IS = '(?: [-–—]| это|:)?';

const SYNONYMS: Record<string, string> = {
  имя: 'name',
  тариф: 'plan',
  подписка: 'plan',
  почта: 'email',
  адрес: 'address',
  номер: 'phone',
  'номер телефона': 'phone',
  профессия: 'occupation',
  должность: 'occupation',
  город: 'lives_in',
  'день рождения': 'birthday',
  'родной язык': 'speaks',
};

function attribute(said = '', phrase: string | undefined): Claim | undefined {
  const noun = said.toLowerCase().replace(/^нов\p{L}+ /u, '');
  const stated = value(phrase);
  if (!stated || /вопрос|проблем|заказ|мечта|заявк|стар/.test(noun)) return undefined;
  if (stated.startsWith('[PHONE')) return claim('phone', stated);
  const identifies = /^[\p{Lu}\d[a-z]/u.test(stated);
  if (!identifies && !isNoun(stated) && !noun.startsWith('любим')) return undefined;
  return (identifies && owned(stated, noun)) || claim(SYNONYMS[noun] ?? noun.replaceAll(' ', '_'), stated);
}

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
  companions,
  topics,
};
