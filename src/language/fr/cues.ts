import type { Cues } from '../detection/cues.js';
import { list } from '../language.js';

export const cues: Cues = {
  announce: {
    SECRET: list('mot de passe, mdp'),
    CODE: list(
      'code secret, code confidentiel, cryptogramme, code de vérification, quel code, code reçu, le code',
    ),
    ACCESS_CODE: list('digicode, code porte, code de la porte, code du portail, boîte à clés'),
    SEED: list('phrase de récupération'),
    PERSON: list('nom, prénom, appelez vous'),
    PHONE: list('téléphone, portable, appelez, rappelez, joignable, joindre, mon numéro'),
    ADDRESS: list('adresse, habite au, code postal, livrer au'),
    EMAIL: list('courriel, adresse mail, adresse e mail'),
    BIRTH_DATE: list('né le, née le, naissance'),
    HANDLE: list('identifiant, pseudo'),
    CARD: list('carte, cb'),
    ACCOUNT: list('compte, rib'),
    CONTRACT: list('contrat, abonné, adhérent'),
    PLATE: list('immatricul*, plaque'),
    PASSPORT: list('passeport'),
    DRIVER_LICENSE: list('permis'),
    NIR: list('nir, sécurité sociale, sécu, carte vitale'),
    OTHER: list('commande, facture, colis, suivi, dossier, montant, prix'),
  },
  oftenMistyped: list('adresse, passeport, contrat'),
  mine: list('mon, ma'),
  theirs: list('son, sa, ses, leur'),
  forwarded: list('transféré'),
  honorifics: list('mme, mlle, madame, monsieur, mademoiselle'),
  links: list(
    'est, c, numéro, n, de, du, le, la, mon, ma, votre, au, moi, bancaire, conduire, se termine par, finit par',
  ),
  requests: list('veuillez, indiquez, donnez, quel, quelle'),
  states: list('incorrect, faux, invalide, oublié, perdu, expiré, bloqué, trop, pas, non, oui'),
  units: list('jours, mois, ans, heures, fois, personnes'),
  versions: list('pilote, mise à jour'),
  months: list(
    'janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre',
  ),
  copulas: list('est'),
  conjunctions: 'et|ou',
  prepositions: list('pour'),
  stated: { joins: ' est', answerOpeners: "c'est" },
  emails: { at: 'arobase', dot: 'point' },
  birthDates: { daySuffixes: 'er' },
};
