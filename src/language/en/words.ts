import { list } from '../language.js';

export const stopWords = list(`
  a, an, the, and, or, but, if, so, as, of, at, by, for, from, in, into, on, onto, to, with, about, than, then
  i, me, my, mine, myself, we, us, our, ours, you, your, yours, he, him, his, she, her, hers, it, its
  they, them, their, theirs, this, that, these, those, there, here
  am, is, are, was, were, be, been, being, do, does, did, doing, have, has, had, having
  would, could, should, can, will, shall, might, must, s, t, m, d, ll, re, ve
  what, which, who, whom, whose, when, where, why, how
  some, any, such, very, too, also, just, please, up, out, both, each
`);

export const smallTalk = list(`
  hi, hello, hey, there, good, morning, afternoon, evening, night, day, bye, goodbye, see, you, later, soon
  thanks, thank, thx, ty, cheers, so, very, much, a, lot, welcome, re, please, ok, okay, k, alright, all, right
  sure, cool, great, nice, fine, perfect, awesome, lol, haha, hmm, oh, wow, got, it, sounds, that, s, how, are
  doing, i, m, am, well, too, have, take, care, no, problem, worries, sorry, and, again, for, your, help, the
`);

export const decisions = list(`
  decided, decision, agreed, approved, rejected, chose, opted, confirmed, signed, cancelled, canceled
  bought, purchased, ordered, paid, refund*, charged, invoiced, booked, reserved, renewed, transferred
  upgraded, downgraded, subscribed, unsubscribed, repaired, replaced, fixed, installed, reinstalled, serviced
  go with, going with, went with, switched to
`);

export const padding = list(`
  a, an, the, my, our, hi, hello, hey, please, pls, thanks, ok, okay, well, so, just, really, very, actually, also, again, still, btw
`);
