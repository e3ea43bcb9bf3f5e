import { list } from '../language.js';

export const stopWords = list(`
  le, la, les, l, un, une, des, du, de, d, et, ou, mais, donc, que, qu, qui, quoi, dont, où, à, au, aux, en, dans, sur, par, pour, avec, chez
  je, j, tu, il, elle, nous, vous, ils, elles, moi, toi, lui, se, ce, c, ça, cet, cette, ces, y, ne, n
  mon, ma, mes, ta, tes, sa, ses, notre, nos, votre, vos, leur, leurs
  suis, es, est, sommes, êtes, sont, était, été, ai, avons, avez, ont, avait, quel, quelle, quels, quelles, quand, pourquoi, combien, très, aussi
`);

export const smallTalk = list(`
  bonjour, bonsoir, salut, coucou, merci, beaucoup, bien, très, au, revoir, à, bientôt, bonne, journée, soirée, nuit, d, accord, parfait
  super, de, rien, ça, va, comment, allez, vous, pardon, désolé, entendu, compris
`);

export const decisions = list(`
  décidé, choisi, accepté, refusé, confirmé, signé, annulé, résilié, acheté, commandé, payé, rembours*, facturé, réservé, renouvelé
  réparé, remplacé, installé
`);

export const padding = list(`
  le, la, les, l, un, une, mon, ma, mes, bonjour, salut, merci, svp, alors, juste, vraiment, très, aussi, encore
`);
