import type { Cues } from '../detection/cues.js';
import { list } from '../language.js';

export const cues: Cues = {
  announce: {
    SECRET:
      list(`password, passwd, pwd, passphrase, pass phrase, pass word, secret word, code word, security word, memorable word
      security answer, secret answer, maiden name`),
    CODE: list(`pin, passcode, pass code, cvv, cvv2, cvc, cvc2, security code, otp, puk, one time code, one time password, 2fa code
      verification code, sms code, login code, access code, authentication code, auth code, digit code, recovery code
      backup code, code we sent, code i sent, code you sent, code i received, code from the sms, digits on the back, the code, my code, a code, code by, code via`),
    ACCESS_CODE: list(
      'door code, gate code, entry code, buzzer code, alarm code, garage code, locker code, key safe, keysafe, lockbox, lock box, key box',
    ),
    SEED: list('seed phrase, seed words, recovery phrase, backup phrase, mnemonic'),
    KEY: list(
      `api key, apikey, secret, secret key, access key, private key, token, bearer, license key, licence key, credentials`,
    ),
    PERSON:
      list(`name, surname, firstname, lastname, fullname, cardholder, account holder, who am i speaking, whom am i speaking
      who am i talking, who is calling, what should i call you, who is this`),
    PHONE:
      list(`phone, telephone, tel, ph, mobile, mob, cell, cellphone, landline, fax, office, msisdn, whatsapp, call, calling, ring, dial
      text me, reach me, reach you, contact, callback, my number, her number, his number, your number, new number`),
    ADDRESS:
      list(`address, addr, live at, lives at, living at, lived at, reside at, resides at, located at, moved to, moving to
      deliver to, deliver it to, delivered to, delivery to, ship to, ship it to, shipped to, send it to, arrived at
 is at, is on, live on, lives on, live in, lives in, postcode, post code, postal code, zip, zipcode, pincode`),
    EMAIL: list(
      'email, e mail, mail, email address, e mail address, mail address, write to, write me, mail me, email me',
    ),
    BIRTH_DATE: list('born, birth, dob, d o b, birthday, birthdate, bday'),
    HANDLE:
      list(`username, user name, login, handle, nickname, screen name, gamertag, skype, telegram, instagram
      insta, twitter, snapchat, tiktok, discord, github`),
    CARD: list('card, cards, cc, visa, mastercard, amex, maestro, credit, debit, last four, last 4'),
    IBAN: list('iban'),
    ACCOUNT: list('account, acct, acc, a c, routing, sort code, checking, savings, bsb'),
    CONTRACT:
      list(`contract, agreement, policy, customer, client, member, membership, subscriber, loyalty, frequent flyer, patient
      employee, student, mrn, medical record`),
    IP: list('ip, ip address, ipv4, ipv6'),
    MAC: list('mac, mac address, bssid, hardware address'),
    IMEI: list('imei, meid'),
    SIM: list('sim, sim card, iccid, imsi'),
    PLATE: list(
      'plate, plates, number plate, license plate, licence plate, car registration, vehicle registration, reg, rego',
    ),
    PASSPORT: list('passport'),
    DRIVER_LICENSE: list(
      'driver s license, drivers license, driver license, driver s licence, drivers licence, driving licence, driving license, dl, license, licence',
    ),
    SSN: list('ssn, social, social security, itin'),
    NINO: list('nino, ni, national insurance'),
    SNILS: list('snils'),
    ID: list(
      'national id, id card, identity card, identity number, tax id, tax number, nhs, aadhaar, aadhar, my id',
    ),
    OTHER:
      list(`order, orders, invoice, ticket, tracking, parcel, shipment, case, reference, ref, confirmation, booking, reservation, receipt
      transaction, payment, claim, quote, po, rma, version, build, release, firmware, chrome, price, total, amount, cost, costs
      balance, isbn, sku, ean, upc, barcode, item, product, part, model, serial, flight, room, error, commit, hash, timestamp, port, counter
      population, file name, company name, product name, business name, domain name, host name, event name, tool name, plan name
      promo code, error code, status code, the code base, area code, discount code, coupon, gift card, network name, project name, model name, app name, service name, brand name, street name`),
  },
  oftenMistyped: list('address, account, passport, password, contract, license, licence, telephone, mobile'),
  mine: list('my'),
  theirs: list('his, her, hers, their, theirs'),
  forwarded: list('forwarded, fwd, fw'),
  honorifics: list('mr, mrs, ms, miss, mx, dr, prof, sir'),
  links:
    list(`is, was, are, s, it, its, the, a, my, your, his, her, our, of, for, number, numbers, no, nr, num, id, code, details, new, old, now
    me, on, at, to, here, this, being, be, will, should, digits, digit, last, four, ending, ending in, ending with, ends in, ends with
    as follows, back, please, us, him, set to, changed to, reads`),
  requests: list(
    'please, enter, provide, confirm, tell, give, share, send, type, need, verify, read, spell, what, which, may i have',
  ),
  states:
    list(`wrong, incorrect, invalid, correct, right, not, no, yes, weak, strong, short, long, old, new, same, different, empty, blank, null
    missing, lost, forgotten, stolen, broken, gone, safe, secure, fine, good, bad, ok, okay, still, always, never, now, already, case
    reset, set, unknown, valid, optional, mandatory, necessary, important, hard, easy, simple, too, only, true, false, none, string
    undefined, due, about, less, more, hidden, visible, known, sent, shown, done, sure, thanks, sorry, why, something, somewhere`),
  units:
    list(`dollars, dollar, usd, eur, euro, euros, pounds, gbp, rupees, rs, inr, cents, bucks, percent, k, million, thousand, times, points
    miles, km, kg, mb, gb, bytes, ms, seconds, minutes, mins, hours, days, weeks, months, years, people, items, units, pieces, am, pm`),
  versions: list('driver, kernel, upgrade*, downgrade*, patch'),
  months:
    list(`january, february, march, april, may, june, july, august, september, october, november, december
    jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec`),
  copulas: list('is'),
  conjunctions: 'and|or',
  prepositions: list('for, on, with'),
  weakCues: list('last'),
  phoneExtension: String.raw`x|ext\.?`,
  stated: {
    purpose: 'for|to|of|on',
    afterPurpose: 'is',
    joins: "'s| (?:is|was|to)",
    weakJoins: list('to'),
    fillers: 'now|still|probably|maybe',
    answerOpeners: "it's|it is|its|i think|maybe|probably",
  },
  secrets: {
    descriptiveEndings: 'ed|ing|ly',
    notFirst: list('not, no, still, too'),
    notLater: list('again'),
  },
  emails: {
    at: 'at',
    dot: 'dot',
    bracketedAt: 'at',
    bracketedDot: 'dot',
    marks: 'underscore|dash',
    ambiguousAt: list('at'),
    notLocalParts: 'look|looking|available|online|found|site|website',
  },
  birthDates: {
    daySuffixes: 'st|nd|rd|th',
    beforeDay: 'the',
    beforeMonth: 'of',
    afterHour: '[ap]m',
    occasions: 'party|present|gift|dinner|cake|celebrat',
  },
  passports: { number: 'No' },
};
