import { list, type Language } from '../language.js';

export const cues: Language['cues'] = {
  PHONE: list('phone, telephone, tel, mobile, cell, fax, call, ring, text me, reach me, whatsapp, my number'),
  CARD: list('card, cards, visa, mastercard, amex'),
  IBAN: list('iban'),
  SECRET: list('password, passcode, passphrase, pin, cvv, cvc, api key'),
  OTHER: list('order, invoice, ticket, tracking, version, build, price, total, isbn, sku'),
};

export const nameCues = list(
  `my name is, my name's, my full name is, my first name is, my last name is, my surname is, i am called`,
);

export const wordNames = list(
  'will, may, mark, bill, rose, grace, hope, june, april, pat, sue, rob, frank, user',
);
