import { list, type QuestionWords } from '../language.js';
import { time } from './time.js';

export const questions: QuestionWords = {
  marks: {
    own: list('mein, meine, meinen, meinem, meiner, meines, unser*, über mich, kunde, kunden, kundin'),
    self: list('ich, wir, mir, mich, uns'),
    you: list('du, dich, dir, dein*'),
    past: list(
      `gestern, vorgestern, letzte*, damals, neulich, schon, wieder, immer noch, hatte, hatten, waren, war das, war mein*, wurde, vorhin, zuletzt`,
    ),
  },
  general:
    list(`übersetz*, wie sagt man, auf englisch, auf spanisch, auf französisch, bedeutet, witz, witze, gedicht, kopf oder zahl, berechne
    wetter, hauptstadt, erkläre, erklär, roboter, was ist ein, was ist eine, guten tag, guten morgen, guten abend, gute nacht, bis bald, bis später, alles klar`),
  asking: list(
    `was ist, was sind, wer, wo, wann, warum, wieso, wie, welche*, wieviel, erzähl*, schreib, schreibe`,
  ),
  dealings:
    list(`bestellung*, erstattung*, rückerstattung*, beschwerde*, reklamation*, techniker*, lieferung*, störung*, rechnung*, termin, gespräch*
    empfohlen, geraten, versprochen, besprochen, entschieden, vereinbart, versucht, gemeldet`),
  filler:
    list(`erinner*, sag, sage, sagen, gesagt, sagte, weißt, weisst, wissen, gesprochen, besprochen, geredet, erzählt, erwähnt, gemacht, passiert
    letztes mal, letzten mal, aktuell*, jetzt, eigentlich, nochmal, noch mal, genau, heißt, heisst, lautet`),
  askingWhen: list(
    `wann, seit wann, wie lange, an welchem tag, in welchem monat, in welchem jahr, welches datum`,
  ),
  askingAssistant: list(
    `hast du mir, hattest du mir, du hast mir, du hattest mir, haben sie mir, sie haben mir, sie hatten mir, du sagtest, hast du gesagt, hast du empfohlen`,
  ),
  isPastTense: () => false,
  time,
};
