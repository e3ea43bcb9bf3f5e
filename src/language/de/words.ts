import { list } from '../language.js';

export const stopWords = list(`
  der, das, dem, des, ein, eine, einen, einem, einer, eines, und, oder, aber, dass, wenn, weil, als, ob, denn, doch, so, also
  ich, mich, mir, du, dich, dir, er, ihn, ihm, sie, es, wir, uns, ihr, euch, ihnen, sich, diese, dieser, dieses, diesen, diesem
  mein, meine, meinen, meinem, meiner, meines, dein, deine, deinen, deinem, deiner, seine, seinen, seinem, seiner
  ihre, ihren, ihrem, ihrer, unser, unsere, unseren, unserem, unserer
  bist, ist, sind, seid, warst, waren, habe, hab, hast, haben, habt, hatte, hatten, wird, werde, werden, wurde, wurden
  kann, kannst, können, soll, sollte, muss, will, würde, könnte
  in, im, ins, an, am, auf, aus, bei, beim, von, vom, vor, zu, zum, zur, nach, über, um, seit, bis
  was, wer, wem, wen, wie, wo, wann, warum, wieso, welche, welcher, welches, welchen, welchem, worüber, woher, wohin
  auch, sehr, noch, schon, nur, dann, da, bitte, etwas
`);

export const falseFriends = list(`
  die, den, war, hat, man, bin, mit, für, mal, sein, dort
`);

/** No word here is an answer on its own, as a yes, a number or a time of day would be. */
export const smallTalk = list(`
  hallo, moin, servus, grüß, guten, danke, dankeschön, vielen, dank, herzlichen, tschüss, tschüs, ciao, auf, wiedersehen, wiederhören
  schönen, klar, verstanden, wie, geht, gehts, dir, ihnen, entschuldigung, sehr
`);

export const decisions = list(`
  entschieden, beschlossen, vereinbart, zugestimmt, abgelehnt, bestätigt, unterschrieben, gekündigt, storniert, gekauft, bestellt
  bezahlt, erstattet, rückerstatt*, abgebucht, überwiesen, gebucht, reserviert, verlängert, gewechselt, repariert, ersetzt, ausgetauscht, installiert
`);

export const padding = list(`
  hallo, bitte, danke, wirklich, eigentlich, übrigens, sehr, auch
`);
