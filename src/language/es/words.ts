import { list } from '../language.js';

export const stopWords = list(`
  el, él, la, los, las, lo, un, una, unos, unas, de, del, a, y, o, pero, que, qué, porque, si, en, por, para, desde, hasta, sobre, entre
  me, mi, mí, mis, tú, tu, tus, te, ti, ella, ellos, ellas, usted, ustedes, nosotros, nos, se, le, les, su, nuestro, nuestra, nuestros, nuestras
  este, esta, esto, estos, estas, ese, esa, eso, es, eres, somos, fue, estoy, está, estás, están, estamos, estaba
  he, has, hemos, había, tengo, tienes, tiene, tenemos, hace, puedo, puedes, puede
  cuál, cuáles, quién, cómo, dónde, cuándo, cuánto, cuánta, cuántos, cuántas, cual, quien, como, donde, cuando, muy, también, algo
`);

export const falseFriends = list(`
  son, sin, con, soy, era, hay, al, yo, ha, han, sus, ya, ser
`);

/** No word here is an answer on its own, as a yes, a number or a time of day would be. */
export const smallTalk = list(`
  hola, buenos, buenas, días, gracias, muchas, muchísimas, adiós, hasta, perfecto, entendido, acuerdo
  qué, tal, cómo, estás, perdón, disculpa, saludos, muy
`);

export const decisions = list(`
  decidí, decidido, decidimos, elegí, elegido, acordamos, aceptado, rechazado, confirmado, firmado, cancelé, cancelado, compré, comprado
  pagué, pagado, reembols*, cobrado, cobraron, reservado, renovado, contraté, contratado, reparado, arreglado, reemplazado, instalado
`);

export const padding = list(`
  hola, gracias, porfa, pues, realmente, muy, también
`);
