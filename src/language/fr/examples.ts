import { list, type Language } from '../language.js';

export const examples: Language['examples'] = {
  factual_recall: list(`comment je m'appelle, quel est mon forfait, où est-ce que j'habite`),
  historical_context: list(`qu'avons-nous essayé la dernière fois, de quoi avons-nous parlé hier`),
  none: list('bonjour, merci beaucoup, au revoir'),
};
