import { list, type Language } from '../language.js';

export const predicateCues: Language['predicateCues'] = {
  name: list('nom, prénom, appelle'),
  age: list('âge'),
  birthday: list('anniversaire, date de naissance'),
  lives_in: list('habite, ville, je vis'),
  address: list('adresse'),
  email: list('courriel, adresse mail, adresse e mail'),
  phone: list('téléphone'),
  contact_channel: list('contacté*, joindre'),
  language: list('langue'),
  works_at: list('travaille, employeur, entreprise'),
  occupation: list('métier, profession'),
  plan: list('forfait, abonnement, offre, tarif'),
  partner: list('femme, mari, conjoint*'),
  child: list('enfant, enfants'),
  pet: list('animal, animaux'),
  vehicle: list('voiture, véhicule'),
  device: list('appareil*'),
  likes: list('aime, adore'),
  dislikes: list('déteste, aime pas'),
  diet: list('régime, végétarien*'),
};
