import { list, type QuestionWords } from '../language.js';
import { time } from './time.js';

export const questions: QuestionWords = {
  marks: {
    own: list('mi, mis, mío, mía, nuestro, nuestra, cliente'),
    self: list('yo tengo, tengo, estoy, nosotros, hemos, me llamo, dije, hablamos, vivo'),
    you: list('eres, tus, tienes, puedes, te llamas'),
    past: list(
      `ayer, anoche, pasado, pasada, última vez, todavía, otra vez, fue, había, habías, estaba, dije, dijiste, dijo, hablamos, pasó`,
    ),
  },
  general:
    list(`traduce, traducir, cómo se dice, en inglés, en francés, en alemán, significa, definición, chiste*, poema, cara o cruz, calcula
    qué tiempo hace, capital de, explica, explícame, qué es un, qué es una, buenas tardes, buenas noches, hasta luego, hasta pronto, mil gracias, de nada`),
  asking: list('quién, dónde, cuándo, por qué, cómo, cuál, cuáles, cuánto*, cuánta*, cuéntame, escribe'),
  dealings:
    list(`pedido*, reembolso*, reclamación, queja*, técnico, entrega, envío, avería*, factura, facturas, cita, conversación
    recomendaste, aconsejaste, prometieron, prometiste, decidimos, acordamos, probamos, intentamos`),
  filler:
    list(`recuerd*, acuerdas, dime, sabes, sabe, dije, dijiste, dicho, hablamos, hablado, conté, mencioné, pasó, hice, hicimos
    última vez, actualmente, ahora, exactamente, por favor, se llama`),
  askingWhen: list('cuándo, desde cuándo, hace cuánto, qué día, en qué fecha, en qué mes, en qué año'),
  askingAssistant: list(
    `me dijiste, me recomendaste, me aconsejaste, me sugeriste, me diste, me has dicho, me has recomendado, me recomendó`,
  ),
  isPastTense: () => false,
  time,
};
