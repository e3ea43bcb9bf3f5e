import type { FactWords } from '../facts/fact-words.js';
import { list } from '../language.js';

export const companions = {
  partner: list('wife, husband, partner, spouse, girlfriend, boyfriend, fiancé, fiancée, fiance, fiancee'),
  child: list('son, daughter, child, kid, baby'),
  relative: list(
    'mother, mom, mum, father, dad, sister, brother, grandmother, grandma, grandfather, grandpa, aunt, uncle, cousin',
  ),
  pet: list(
    'dog, puppy, cat, kitten, rabbit, hamster, parrot, budgie, horse, turtle, tortoise, guinea pig, ferret, snake, lizard, gecko, goldfish',
  ),
};

const BREEDS = {
  dog: list(`labrador, golden retriever, retriever, german shepherd, border collie, collie, beagle, poodle, french bulldog, bulldog, husky
  corgi, dachshund, pug, terrier, spaniel, cocker spaniel, rottweiler, doberman, chihuahua, greyhound, whippet, dalmatian, labradoodle, cockapoo
  shiba inu, pit bull`),
  cat: list('maine coon, siamese, ragdoll, sphynx, tabby, british shorthair'),
};
export const breeds = Object.values(BREEDS).flat();

export const topics: Record<string, string[]> = {
  phone: list('phone, smartphone, iphone, pixel, galaxy, oneplus, redmi'),
  laptop: list('laptop, computer, macbook, thinkpad, chromebook, xps, imac, pc'),
  tablet: list('tablet, ipad, kindle'),
  router: list('router, modem, netgear, tp-link, keenetic, fritzbox'),
  tv: list('tv, television'),
  watch: list('smartwatch, watch, fitbit, garmin'),
  console: list('playstation, ps5, ps4, xbox, nintendo'),
  printer: list('printer'),
  bike: list('bike, motorbike, motorcycle, scooter, bicycle, e-bike, vespa, harley, ducati'),
  car: list(`car, van, truck, suv, toyota, honda, ford, tesla, bmw, audi, volkswagen, vw, volvo, nissan, kia, hyundai, mazda, subaru, skoda, renault
    peugeot, fiat, mercedes, chevy, chevrolet, jeep, lexus, prius, corolla, civic`),
};

export const factWords: FactWords = {
  companions,
  breeds: BREEDS,
  topics,
  also: list('also, too, as well, second, another, other, spare, work'),
  secrets: list('password, passphrase, passcode, pin, key, code, token, secret, combination'),
};

export const diets = list(
  'vegetarian, vegan, pescatarian, keto, paleo, halal, kosher, gluten-free, gluten free, dairy-free, dairy free, low-carb, low carb, plant-based',
);

export const languages =
  list(`english, russian, french, german, spanish, italian, portuguese, dutch, polish, ukrainian, czech, swedish, norwegian, danish, finnish
  greek, turkish, arabic, hebrew, hindi, urdu, bengali, tamil, chinese, mandarin, cantonese, japanese, korean, vietnamese, thai, romanian, hungarian, welsh`);

/** By their last word. "I am a customer" and "I am a beginner" have the form, and are no jobs. */
export const occupations =
  /\b(?!(?:customer|member|subscriber|user|beginner|owner|mother|father|sister|brother|daughter|lover|believer|sucker|loser|winner|visitor|smoker|runner|reader|gamer|speaker|bit|little|\w*tarian)$)(?:\w{2,}(?:er|or|ist|ian|ant|ect|ic)|nurse|chef|cook|vet|pilot|judge|student|analyst|agent|clerk|coach|surgeon|midwife|barista|attorney|nanny|secretary|guard|dev)$/i;

/** How things stand for the moment. */
export const passing =
  list(`down, slow, broken, late, wrong, off, on, out, up, dead, gone, fine, ok, okay, good, bad, great, terrible, awful, still, empty, full, low, high
  due, stuck, lost, ready, over, back, away, sick, ill, busy, incorrect, invalid, correct, really, a, getting, always, never, just, almost, quite, new, old`);
