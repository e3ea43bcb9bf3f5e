import type { NameWords } from '../detection/name-words.js';
import { list } from '../language.js';

export const names: NameWords = {
  introductions: list(
    'je m appelle, il s appelle, elle s appelle, mon nom, mon prénom, nom de famille, au nom de, mme, mlle',
  ),
  hints:
    list(`je suis, c est, ici, bonjour, salut, merci, cher, chère, cordialement, monsieur, madame, docteur, maître, femme, mari, fils, fille
    frère, sœur, mère, père, ami, amie, collègue`),
  verbs: list('a dit, habite, travaille, m a'),
  against: list('au, aux, en, dans, rue, place'),
  designators: list('sarl, sas, hôtel, gare, lycée, université, hôpital'),
  everyday:
    list(`pierre, claire, aime, aimé, aimée, blanche, juste, constant, olivier, marine, violette, prudence, clément, petit, grand, blanc, noir
    brun, roux, bon, bonne, belle, beau, jolie, ville, maison, chat, chien, marché, boulanger, masse, mare, lune, mai, avril, mars, vite, salle, carte`),
  roles: list('utilisateur, invité, conseiller, anonyme'),
  copulas: list('est'),
  afterHyphen: list('vous, tu, moi, nous'),
  wordEndings: 'iez|[lvsrt]{2}ez|[vs]ez|illez|aient|erait|erons|ement|[bdlv]rees?',
};
