import type { FactWords } from '../facts/fact-words.js';
import { list } from '../language.js';

export const factWords: FactWords = {
  companions: {
    partner: list('femme, mari, épouse, époux, compagne, compagnon, copine, copain, conjoint, conjointe'),
    child: list('fils, fille, enfant, bébé'),
    relative: list('mère, maman, père, papa, sœur, frère, grand-mère, grand-père, mamie, papi, oncle, tante'),
    pet: list('chien, chienne, chiot, chat, chatte, chaton, lapin, hamster, perroquet, cheval, tortue'),
  },
  breeds: {
    chien: list('berger, caniche, teckel, bouledogue, carlin, épagneul, bichon, malinois'),
    chat: list('siamois, persan, chartreux'),
  },
  topics: {
    phone: list('téléphone, portable, tel'),
    laptop: list('ordinateur, ordi'),
    tablet: list('tablette'),
    router: list('box, routeur, livebox, freebox'),
    tv: list('télé, télévision'),
    printer: list('imprimante'),
    bike: list('vélo, moto, trottinette'),
    car: list('voiture, bagnole, caisse, citroën, dacia, clio, twingo'),
  },
  also: list('aussi, également, deuxième, autre, en plus'),
  secrets: list('mot de passe, mdp, clé, clef, code, digicode, jeton'),
};
