import { list, type AddressWords } from '../language.js';

export const addresses: AddressWords = {
  before: list(
    'calle, avenida, avda, paseo, carrera, carretera, ctra, camino, plaza, pza, travesía, glorieta, rambla, pasaje, urbanización',
  ),
  after: [],
  endings: [],
  units: list('piso, puerta, escalera, bloque, apartado'),
  areas: [],
};
