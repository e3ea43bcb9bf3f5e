import { list } from '../language.js';

/** The small words inside names. */
export const particles =
  list(`de, del, della, di, da, das, dos, du, la, le, van, von, der, den, ter, ten, bin, ibn, bint, al, el, abu, ben, y, o, d, mc, mac
  де, ди, да, дель, ван, фон, дер, ла, ле, аль, эль, бен, ибн, абу`);

/** How surnames end in many languages, and English words seldom do. */
export const surnameEndings =
  list(`son, sen, sson, dottir, ov, ova, ev, eva, ina, enko, chuk, ski, sky, ska, cki, wicz, vich, vic, ic, escu, nen, ez, es
  ini, elli, etti, ucci, berg, stein, mann, poulos, akis, yan, shvili, dze, oglu, zadeh, moto, mura, awa, appa, swamy, kumar`);
