import { expect, it } from 'vitest';
import { german } from '../../src/language/de/index.js';
import { tellingTerms } from '../../src/language/extract.js';
import { WITH_NAME_RULES, wordsOfAll } from '../../src/language/languages.js';
import { isStopWord, termsOf } from '../../src/language/terms.js';
import { foldWord } from '../../src/language/words.js';
import { inferRetention } from '../../src/understanding/retention-class.js';

const finds = (query: string, message: string) =>
  termsOf(query).some((term) => termsOf(message).includes(term));

it.each([
  ['Kuendigung', 'Ich habe die Kündigung geschickt'],
  ['Kundigung', 'Ich habe die Kündigung geschickt'],
  ['Kündigung', 'Ich habe die Kuendigung geschickt'],
  ['Kündigung', 'Kundigung erhalten'],
  ['Kuendigung', 'I sent the Kündigung to them'],
  ['Juergen', 'Jürgen called'],
  ['strasse', 'Die Straße ist gesperrt'],
  ['Straße', 'die strasse ist gesperrt'],
  ['soeur', 'Ma sœur habite à Lille'],
  ['sœurs', 'ma soeur habite a Lille'],
  ['resilie', 'La ligne a été résiliée'],
  ['reclamacion', 'Puse dos reclamaciones en la tienda'],
  ['cumpleanos', 'Mañana es mi cumpleaños'],
  ['Rechnungen', 'Die Rechnung ist zu hoch'],
  ['Rechnung', 'Ich habe zwei Rechnungen bekommen'],
  ['Verträge', 'Mein Vertrag läuft aus'],
  ['Kindern', 'Wir haben ein Kind'],
  ['facturas', 'No me llegó la factura'],
  ['factura', 'Facturas pendientes'],
  ['pagar', 'Ya he pagado el alquiler'],
  ['té', 'Me gusta el té con leche'],
  ['¿cuánto pago al mes?', 'Son veinte euros cada mes por el gimnasio'],
  ['war', 'a book about the war'],
  ['son', 'My son is six'],
  ['red hat', 'hat lost'],
  ['MIT', 'I study at MIT'],
  ['soy', 'allergic: soy'],
  ['Bad', 'Das Bad ist zu klein'],
  ['mil', 'Son mil euros por el coche'],
])('finds by %j the message %j', (query, message) => expect(finds(query, message)).toBe(true));

it.each([
  ['Maria', 'Mario'],
  ['corner', 'corn'],
  ['war', 'Das war ein Fehler und ich habe es gesagt'],
  ['son', 'Estos son los papeles de mi casa'],
  ['Was ist die Hauptstadt von Peru?', 'Was ist mit der Rechnung von gestern?'],
])('does not find by %j the message %j', (query, message) => expect(finds(query, message)).toBe(false));

it.each([
  ['rechnung', 'stromrechnungen'],
  ['vertrag', 'mietvertrage'],
  ['versicherung', 'krankenversicherung'],
  ['karte', 'kreditkarten'],
  ['nummer', 'kundennummer'],
])('ends the stem of a compound in the stem of %j', (word, compound) => {
  expect(german.stem(compound).endsWith(german.stem(word))).toBe(true);
});

it('gives an English word one term', () => {
  expect(termsOf('The technicians replaced my broken router')).toHaveLength(4);
});

it('keeps German and Spanish words out of what masking and stored keys depend on', () => {
  expect(['der', 'von', 'del', 'ella'].filter(isStopWord)).toEqual([]);
  expect(wordsOfAll(({ smallTalk }) => smallTalk, WITH_NAME_RULES).has('gracias')).toBe(false);
  expect(['Straße', 'sœur', 'Müller'].map(foldWord)).toEqual(['straße', 'sœur', 'muller']);
});

it.each(['Vielen Dank!', 'Tschuess', 'Hola, buenos días', 'Muchas gracias'])(
  'takes %j for small talk',
  (text) => {
    expect(inferRetention('message', text)).toBe('transient');
    expect(tellingTerms(text).size).toBe(0);
  },
);

it.each(['Ja', 'Nein', 'Morgen', 'Sí', 'Nada', 'Mil', 'Mañana', 'Tardes', 'Luego', 'Alles', 'Prima'])(
  'keeps the answer %j',
  (text) => {
    expect(inferRetention('message', text)).toBe('episode');
  },
);
