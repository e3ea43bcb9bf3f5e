import type { FactWords } from '../facts/fact-words.js';
import { list } from '../language.js';

export const factWords: FactWords = {
  companions: {
    partner: list('esposa, esposo, marido, mujer, novia, novio, pareja'),
    child: list('hijo, hija, bebé'),
    relative: list('madre, mamá, padre, papá, hermana, hermano, abuela, abuelo, tío, tía'),
    pet: list('perro, perra, cachorro, gato, gata, conejo, hámster, loro, caballo, tortuga'),
  },
  breeds: {
    perro: list('pastor, caniche, galgo, salchicha, mestizo, bóxer'),
    gato: list('siamés, persa'),
  },
  topics: {
    phone: list('móvil, celular, cel, teléfono'),
    laptop: list('portátil, ordenador, computadora, compu'),
    tablet: list('tableta'),
    tv: list('tele, televisor'),
    printer: list('impresora'),
    bike: list('bici, bicicleta, moto, patinete'),
    car: list('coche, carro, auto, camioneta, furgoneta, seat'),
  },
  also: list('también, además, segund*, otro, otra'),
  secrets: list('contraseña, clave, código'),
};
