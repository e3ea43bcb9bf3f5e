import { expect, it } from 'vitest';
import { inDictionaryForm } from '../../src/language/facts/values.js';

it.each([
  ['lives_in', 'Самару', 'Самара'],
  ['lives_in', 'Уфу', 'Уфа'],
  ['lives_in', 'Нижнем Новгороде', 'Нижний Новгород'],
  ['lives_in', 'Ростове-на-Дону', 'Ростов-на-Дону'],
  ['lives_in', 'США', 'США'],
  ['works_at', 'Яндексе', 'Яндекс'],
  ['occupation', 'учителем математики', 'учитель математики'],
  ['partner', 'жены', 'жена'],
  ['likes', 'горные лыжи', 'горные лыжи'],
  ['allergic_to', 'пыльцу берёзы', 'пыльца берёзы'],
  ['instruction', 'звоните после обеда', 'звоните после обеда'],
  ['lives_in', '[PERSON_1]', '[PERSON_1]'],
])('%s «%s» is stored as «%s»', (predicate, said, stored) => {
  expect(inDictionaryForm(said, predicate)).toBe(stored);
});
