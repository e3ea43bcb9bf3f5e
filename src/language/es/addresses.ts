import type { AddressWords } from '../detection/address-words.js';
import { list } from '../language.js';

export const addresses: AddressWords = {
  before: list(
    'calle, avenida, avda, paseo, carrera, carretera, ctra, camino, plaza, pza, travesía, glorieta, rambla, pasaje, urbanización',
  ),
  units: list('piso, puerta, escalera, bloque, apartado'),
  particles: list('los, las'),
};
