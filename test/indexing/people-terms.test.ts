import { expect, it } from 'vitest';
import { likenessOf, wantedBy } from '../../src/indexing/people/terms.js';

it.each([
  ['PERSON', 'Odile Marchand', 'Mme Odile Marchand', 'same'],
  ['PERSON', 'Priya Nair', 'Mrs Nair', 'similar'],
  ['PERSON', 'Jürgen Müller', 'Herr Juergen Mueller', 'same'],
  ['PERSON', 'Juergen Mueller', 'JÜRGEN MÜLLER', 'same'],
  ['PERSON', 'Michael Novak', 'Michal Novak', null],
  ['PERSON', 'Пётр Иванов', 'Иванов Пётр Сергеевич', 'shorter'],
  ['PERSON', 'Lindqvist', 'Greta Lindqvist', 'shorter'],
  ['PERSON', 'Greta', 'Greta Lindqvist', null],
  ['EMAIL', 'Bob Stone bob.stone@example.com', 'bob.stone@example.com', 'same'],
  ['EMAIL', 'Bob Stone bob.stone@example.com', 'Bob Stone', 'same'],
  ['ADDRESS', 'der Gartenstraße 12, 80331 München', 'Gartenstrasse 12 80331 Muenchen', 'same'],
  ['ADDRESS', '12 rue des Lilas, 69003 Lyon', '12 rue des Lilas', 'similar'],
  ['ADDRESS', '12 rue des Lilas', '12, rue des Lilas, 69003 Lyon', 'shorter'],
  ['ADDRESS', '12 rue des Lilas, 69003 Lyon', '14 rue des Lilas', null],
  ['ADDRESS', '12 rue des Lilas, 69003 Lyon', 'Lyon', null],
  ['PHONE', '06 12 34 56 78', '+33612345678', 'same'],
  ['PHONE', '612 345 678', '+33 6 12 34 56 78', 'similar'],
  ['PHONE', '612 345 678', '+34612345678', 'same'],
  ['PHONE', '+34 612 345 678', '06 12 34 56 78', 'similar'],
  ['PHONE', '+34 612 345 678', '+33 6 12 34 56 78', null],
  ['PHONE', '(415) 555-0132', '+1 415 555 0132', 'same'],
  ['PHONE', '1-415-555-0132', '4155550132', 'same'],
  ['PHONE', '8 916 123-45-67', '+7 (916) 1234567', 'same'],
  ['PHONE', '916 123 45 67', '+7 916 1234567', 'same'],
  ['PHONE', '07700 900123', '+44 7700 900123', 'same'],
  ['PHONE', '07700 900123', '07700900123', 'same'],
  ['IBAN', 'GB82 WEST 1234 5698 7654 32', 'gb82west12345698765432', 'same'],
  ['BIRTH_DATE', '14 March 1985', '1985-03-14', 'same'],
  ['ACCESS_CODE', '1985', 'odile1985@example.org', null],
])('the stored %s %j, searched as %j, is %s', (type, spelling, value, likeness) => {
  expect(likenessOf(wantedBy(value), { id: '', token: { type, number: 1, variant: 0 }, spelling })).toBe(
    likeness,
  );
});
