import type { Cues } from '../detection/cues.js';
import { list } from '../language.js';

export const cues: Cues = {
  announce: {
    SECRET: list('contraseña'),
    CODE: list('número secreto, código de seguridad, código de verificación'),
    ACCESS_CODE: list('código del portal, código de la puerta, código del portero'),
    PHONE: list('teléfono, móvil, celular, tfno, tlf, llámame, mi número'),
    BIRTH_DATE: list('nací, nacido el, nacida el, nacimiento, cumpleaños'),
    CARD: list('tarjeta'),
    ACCOUNT: list('número de cuenta'),
    CONTRACT: list('número de cliente, número de socio, póliza'),
    PLATE: list('matrícula'),
    PASSPORT: list('pasaporte'),
    DRIVER_LICENSE: list('carnet de conducir, permiso de conducir'),
    DNI: list('dni, nif'),
    NUSS: list('seguridad social, nuss'),
    OTHER: list('pedido, factura, número de envío, seguimiento, localizador, importe, precio, referencia'),
  },
  mine: list('mi'),
  theirs: list('su, sus'),
  forwarded: list('reenviado'),
  honorifics: list('sr, sra, srta, señor, señora, doña'),
  links: list('es, el, al, mi, acaba en, termina en, acabada en, terminada en'),
  requests: list('indique, dime, dígame, necesito'),
  states: list('incorrecta, inválida, olvidada, caducada, bloqueada, nueva'),
  units: list('días, semanas, meses, años, horas, veces, personas, habitantes, pesos'),
  versions: list('controlador, versión, actualiza*'),
  months: list(
    'enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre',
  ),
  copulas: list('es'),
  conjunctions: 'y|o',
  emails: { at: 'arroba', dot: 'punto' },
  birthDates: { beforeMonth: 'de', beforeYear: 'del?' },
};
