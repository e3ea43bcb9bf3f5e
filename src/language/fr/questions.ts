import { list, type QuestionWords } from '../language.js';
import { time } from './time.js';

export const questions: QuestionWords = {
  marks: {
    own: list('mon, ma, mes, notre'),
    self: list('je, j, nous'),
    you: list('tu, ton, ta, tes, toi'),
    past: list(
      'hier, dernier, dernière, déjà, encore, toujours, avait, avais, aviez, était, été, avons, précédent, précédente',
    ),
  },
  general: list(
    'tradui*, comment dit on, en anglais, en espagnol, veut dire, signifie, définition, blague*, poème, pile ou face, calcule, météo, capitale, explique*, robot, c est quoi un, c est quoi une',
  ),
  asking: list(
    'que, qu, qui, où, quand, pourquoi, comment, quel, quelle, quels, combien, quoi, raconte*, écris',
  ),
  dealings: list(
    'commande*, rembours*, réclamation*, dossier, technicien*, livraison, panne*, conversation*, conseill*, recommand*, promis*, décidé, essayé, signalé, message*, lien, renvoi*',
  ),
  isPastTense: () => false,
  filler: list(
    'rappelle*, dis, dites, sais, savez, parlé, dit, fait, passé, dernière fois, actuel*, comment',
  ),
  askingWhen: list('quand, quel jour, quelle date'),
  askingAssistant: list('tu m as, tu m avais, vous m avez, vous m aviez'),
  time,
};
