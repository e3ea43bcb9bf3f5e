import type { NameWords } from '../detection/name-words.js';
import { list } from '../language.js';

export const names: NameWords = {
  particles: list(
    'de, del, della, di, da, das, dos, du, la, le, van, von, der, den, ter, ten, bin, ibn, bint, al, el, abu, ben, y, o, d, mc, mac',
  ),
  leadingParticles: list('bin, ibn, al, el, van, von'),
  surnameEndings:
    list(`son, sen, sson, dottir, ov, ova, ev, eva, ina, enko, chuk, ski, sky, ska, cki, wicz, vich, vic, ic, escu, nen, ez, es
    ini, elli, etti, ucci, berg, stein, mann, poulos, akis, yan, shvili, dze, oglu, zadeh, moto, mura, awa, appa, swamy, kumar`).join(
      '|',
    ),
};
