import { list, type Language } from '../language.js';

export const examples: Language['examples'] = {
  factual_recall: list(`
    j'ai quoi comme voiture, c'est quoi mon adresse, quels aliments je déteste
    comment je m'appelle, quel est mon nom, quel âge ai-je, quelle est ma date de naissance, où est-ce que j'habite, quelle est mon adresse
    quel est mon forfait, quel abonnement ai-je, combien je paie par mois, quel est mon numéro, quelle est mon adresse mail, comment me contacter
    où est-ce que je travaille, quel est mon métier, quelle voiture est-ce que je conduis, quel modèle de box j'ai, quelle langue je préfère
    suis-je allergique à quelque chose, est-ce que je mange de la viande, comment s'appelle mon chien, de quelle race est mon chat, ai-je des enfants
    quel est le prénom de ma femme, quel est mon plat préféré, qu'est-ce que j'aime, que sais-tu de moi, rappelle-moi ma pointure, quel est le forfait du client
  `),
  historical_context: list(`
    quel film m'as-tu recommandé, combien de fois ai-je écrit, à quand remonte ma dernière visite, mon colis a-t-il été expédié, du nouveau pour ma demande
    qu'avons-nous essayé la dernière fois, de quoi avons-nous parlé hier, qu'est-ce qu'on a décidé la semaine dernière, qu'a dit le technicien
    quand ai-je appelé pour la panne, pourquoi ma commande a-t-elle été annulée, où en est mon remboursement, qu'est-ce que tu m'avais conseillé
    comment a-t-on réparé la connexion en mars, ai-je déjà signalé ce problème, résume notre dernière conversation, qu'est-ce que je t'ai dit sur le voyage
    quand est-ce que j'ai changé les pneus, qu'est-ce que j'ai commandé il y a deux jours, que s'est-il passé avec ma réclamation, vous m'aviez promis un geste
    la même erreur est revenue, ça ne marche toujours pas, encore en panne comme le mois dernier, des nouvelles de mon dossier, on en était où
  `),
  none: list(`
    où vivent les pandas, qui a gagné le tour de France, quand a eu lieu la révolution, qui a inventé le téléphone, qu'est-ce que tu peux faire
    bonjour, salut ça va, bonsoir, comment allez-vous, merci beaucoup, merci pour votre aide, au revoir, bonne journée, à bientôt, oui, non, d'accord
    qui es-tu, comment tu t'appelles, es-tu un robot, qui t'a créé, que sais-tu faire, quel âge as-tu, raconte une blague, raconte-moi une histoire, écris un poème
    combien font sept fois huit, calcule dix pour cent de 90, combien de mètres dans un kilomètre, que veut dire éphémère, comment s'écrit accueil, c'est quoi un atome
    traduis fromage en anglais, comment dit-on merci en espagnol, quelle est la capitale du Japon, qui a écrit Candide, pourquoi le ciel est bleu
    quelle heure est-il, quel temps fait-il, va-t-il pleuvoir demain, pile ou face, lance un dé, quel est le sens de la vie, explique la photosynthèse
  `),
};
