import { list, type Language } from '../language.js';

export const examples: Language['examples'] = {
  factual_recall: list(`
    wie heiße ich, wie ist mein Name, wie alt bin ich, wann habe ich Geburtstag, wo wohne ich, wie lautet meine Adresse
    welchen Tarif habe ich, welches Abo habe ich, wie viel zahle ich im Monat, wie ist meine Telefonnummer, wie lautet meine Mailadresse
    wo arbeite ich, was bin ich von Beruf, welches Auto fahre ich, welchen Router habe ich, welche Sprache bevorzuge ich, wie erreicht man mich
    bin ich gegen etwas allergisch, esse ich Fleisch, wie heißt mein Hund, welche Rasse ist meine Katze, habe ich Kinder, wie heißt meine Frau
    was ist mein Lieblingsessen, was mag ich nicht, was weißt du über mich, welche Schuhgröße habe ich, welchen Tarif hat der Kunde
  `),
  historical_context: list(`
    welchen Film hast du mir empfohlen, wie oft habe ich geschrieben, wurde mein Paket verschickt, gibt es Neues zu meiner Anfrage
    was haben wir letztes Mal versucht, worüber haben wir gestern gesprochen, was haben wir letzte Woche entschieden, was hat der Techniker gesagt
    wann habe ich wegen der Störung angerufen, warum wurde meine Bestellung storniert, wo bleibt meine Erstattung, was hattest du mir geraten
    wie haben wir das im März gelöst, habe ich das Problem schon gemeldet, fasse unser letztes Gespräch zusammen, was habe ich dir über die Reise erzählt
    wann habe ich die Reifen gewechselt, was habe ich vor zwei Tagen bestellt, was ist aus meiner Beschwerde geworden, Sie hatten mir eine Gutschrift versprochen
    derselbe Fehler ist wieder da, es geht immer noch nicht, wo waren wir stehen geblieben, reserviere mir einen Tisch, such mir ein Hotel
  `),
  none: list(`
    wo leben Pandas, wer hat die Weltmeisterschaft gewonnen, wann fiel die Mauer, wer hat das Telefon erfunden, was kannst du
    hallo, guten Morgen, guten Tag, guten Abend, wie geht es dir, vielen Dank, danke für die Hilfe, auf Wiedersehen, schönen Tag noch, bis bald, ja, nein, alles klar
    wer bist du, wie heißt du, bist du ein Roboter, wer hat dich gebaut, wie alt bist du, erzähl einen Witz, erzähl eine Geschichte, schreib ein Gedicht
    was ist sieben mal acht, berechne zehn Prozent von 90, wie viele Meter hat ein Kilometer, was bedeutet flüchtig, was ist ein Atom
    übersetze Käse ins Englische, wie sagt man danke auf Spanisch, was ist die Hauptstadt von Japan, wer schrieb den Faust, warum ist der Himmel blau
    wie spät ist es, wie ist das Wetter, regnet es morgen, Kopf oder Zahl, was ist der Sinn des Lebens, erkläre die Photosynthese
  `),
};
