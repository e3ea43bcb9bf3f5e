import type { FactWords } from '../facts/fact-words.js';
import { list } from '../language.js';
import { dictionaryForm } from './dictionary-form.js';

export const companions = {
  partner: list('жена, муж, супруга, супруг, невеста, жених, парень'),
  child: list('сын, дочь, дочка, ребенок'),
  relative: list('мама, мать, папа, отец, сестра, брат, бабушка, дедушка'),
  pet: list('собака, пес, щенок, кот, кошка, котенок, попугай, хомяк, кролик, черепаха, лошадь'),
};

export const topics: Record<string, string[]> = {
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

/** Relatives and pets as a rule meets them, in any grammatical case. */
export const kinForms = list(
  'жен*, муж*, парень, супруг*, сын*, доч*, ребен*, мам*, пап*, отец, отца, сестр*, брат*, бабушк*, дедушк*, собак*, пес, пёс, пса, щен*, кот*, кошк*, попуга*, хомяк*, кролик*, черепах*',
);

const BREEDS = {
  собака: list(
    'лабрадор*, овчарк*, хаски, корги, такс*, пудел*, бигл*, спаниел*, шпиц*, мопс*, терьер*, ретривер*',
  ),
  кот: list('мейн-кун*, сфинкс*'),
};
export const breeds = Object.values(BREEDS).flat();

export const factWords: FactWords = {
  companions,
  breeds: BREEDS,
  topics,
  also: list('еще, тоже, также, втор*, запасн*, рабоч*'),
  secrets: list('парол*, пин, ключ*, код, кодов*, токен, секрет*'),
  dictionaryForm,
};

export const languages = list(
  'русск*, английск*, немецк*, французск*, испанск*, итальянск*, китайск*, японск*, украинск*, татарск*, казахск*, турецк*, польск*',
);

export const diets = list('вегетариан*, веган*, пескетариан*');
