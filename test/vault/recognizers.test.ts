import { describe, expect, it } from 'vitest';
import { remarked, vault } from '../support/masking.js';

const FOUND = {
  'e-mail': [
    "Write to ⟨EMAIL o'neil+shop@mail.example.co.uk⟩.",
    'почта ⟨EMAIL иван@пример.рф⟩',
    "it's ⟨EMAIL jo dot king at example dot org⟩ thanks",
    '⟨EMAIL jo [at] example [dot] com⟩',
    'try ⟨EMAIL jking77 at gmail.com⟩',
    '⟨EMAIL ivanov собака mail точка ру⟩',
  ],
  phones: [
    '⟨PHONE +44 20 7946 0958⟩ or ⟨PHONE (415) 555-0132⟩ or ⟨PHONE 415.555.0199 ext. 12⟩',
    'звоните ⟨PHONE 8 (916) 123-45-67⟩ или ⟨PHONE 89161234568⟩',
    'joignable au ⟨PHONE 06 12 34 56 78⟩',
    'my phone number is ⟨PHONE 555 0132⟩',
    '⟨PHONE 2345 6789⟩ is my mobile',
  ],
  'cards and accounts': [
    'charged to ⟨CARD 4111111111111111⟩ and ⟨CARD 3782 822463 10005⟩',
    'my card is ⟨CARD 1234567890123456⟩',
    'the card ending in ⟨CARD 4417⟩',
    'pay ⟨IBAN FR14 2004 1010 0505 0001 3M02 606⟩ then ⟨IBAN be68 5390 0754 7034⟩ with care',
    'my IBAN is ⟨IBAN DE00 1234 5678 9012 3456 78⟩',
    'account number ⟨ACCOUNT 31926819⟩, sort code ⟨ACCOUNT 60-16-13⟩',
    'переведите на ⟨ACCOUNT 40817810099910004312⟩',
    'customer no. ⟨CONTRACT C-99120⟩, договор № ⟨CONTRACT 4471/08-АБ⟩',
  ],
  devices: [
    'from ⟨IP 203.0.113.7⟩:8080 and ⟨IP 2001:db8::8a2e:370:7334⟩',
    '⟨MAC 00:1A:2B:3C:4D:5E⟩',
    'the box says ⟨IMEI 356938035643809⟩, and its IMEI is ⟨IMEI 123456789012345⟩',
    'sim card ⟨SIM 8944 5001 0219 8304 826⟩',
  ],
  documents: [
    '⟨SSN 078-05-1120⟩, and my ssn is ⟨SSN 219099999⟩',
    "my driver's license number is ⟨DRIVER_LICENSE D1234567⟩",
    '⟨NINO AB 12 34 56 C⟩',
    'passport no ⟨PASSPORT X4821937⟩',
    'паспорт серия ⟨PASSPORT 45 09 номер 123456⟩ выдан давно',
    'мой паспорт ⟨PASSPORT 4509 123456⟩',
    '⟨SNILS 112-233-445 95⟩ и снилс ⟨SNILS 12345678900⟩',
    'у него в справке стоит число ⟨INN 500100732259⟩ и всё',
    'полис омс ⟨OMS 7700 0012 3456 7890⟩',
    '⟨NIR 1 84 12 76 451 089 46⟩',
    'машина ⟨PLATE а123вс77⟩, plate ⟨PLATE 7ABC123⟩, ⟨PLATE AB-123-CD⟩',
  ],
  addresses: [
    'Send it to ⟨ADDRESS 221B Baker Street, London NW1 6XE⟩. It is urgent.',
    'i moved to ⟨ADDRESS 48 maple ave apt 3 springfield il 62704⟩ last week',
    '⟨ADDRESS 12 rue de la Paix, 75002 Paris⟩',
    '⟨ADDRESS Lindenstraße 14, 10969 Berlin⟩',
    '⟨ADDRESS PO Box 4410, Austin, TX 78701⟩',
    '⟨ADDRESS 1600 Elm Road\nSuite 200\nDenver, CO 80202⟩\n\nThank you',
    'живу по адресу ⟨ADDRESS 101000, г. Москва, ул. Мясницкая, д. 5, кв. 12⟩ уже год',
    'мастер нужен на ⟨ADDRESS ленина 5 кв 12⟩ завтра',
    'my zip code is ⟨ADDRESS 94103⟩',
  ],
  'dates of birth and handles': [
    'I was born on ⟨BIRTH_DATE March 3rd, 1985⟩. DOB: ⟨BIRTH_DATE 03/04/1985⟩',
    'родилась ⟨BIRTH_DATE 12 мая 1990⟩ года',
    'I am ⟨HANDLE @jo_king⟩, see t.me/⟨HANDLE jk1985⟩',
    'my username is ⟨HANDLE darkwing⟩',
  ],
  secrets: [
    'my password is ⟨SECRET sunshine⟩.',
    'the password for the wifi is ⟨SECRET Tr0ub4dor&3!⟩ ok',
    'password: "⟨SECRET correct horse battery⟩"',
    'cvv ⟨SECRET 123⟩ and the verification code is ⟨SECRET 482 913⟩',
    'кодовое слово ⟨SECRET ромашка⟩',
    'мой пароль: ⟨SECRET qwerty⟩, код из смс ⟨SECRET 4829⟩',
    'use ⟨SECRET sk-test0000aaaa1111bbbb2222⟩ at postgres://app:⟨SECRET s3cr3t⟩@localhost/db',
  ],
  names: [
    'Yesterday ⟨PERSON Margaret O’Connor⟩ met ⟨PERSON Jean-Luc Moreau⟩ and Dr. ⟨PERSON Okonkwo⟩.',
    '⟨PERSON JOHN SMITH⟩ PAID THE BILL',
    'please ask ⟨PERSON priya sharma⟩ about it',
    'my name is ⟨PERSON xiadani⟩ and i need help',
    "je m'appelle ⟨PERSON Élodie DUPONT⟩",
    '⟨PERSON Nguyen Van Minh⟩ and ⟨PERSON Ahmed al-Rashid⟩ came',
    'I told ⟨PERSON Will⟩ that we will see',
    'договор оформлен на ⟨PERSON сидорову анну петровну⟩',
    'Передайте ⟨PERSON Ивану Сергеевичу⟩ и ⟨PERSON А. С. Козловой⟩ привет',
    'меня зовут ⟨PERSON вера⟩',
  ],
  'pasted text': [
    'card ⟨CARD 4111\u00a01111\u00a01111\u00a01111⟩',
    '⟨EMAIL jo\u200b@exam\u00adple.org⟩',
    'call ⟨PHONE ＋１ ４１５ ５５５ ０１３２⟩',
    'with ⟨PERSON Rene\u0301e Lefe\u0300vre⟩ today',
    '{"firstName":"⟨PERSON Zorvan⟩","phoneNumber":"⟨PHONE 5550132⟩","note":"a\\n⟨EMAIL jo@example.org⟩"}',
    'https://shop.example/reset?mail=⟨EMAIL jo%40example.org⟩&password=⟨SECRET hunter2⟩&lang=en',
    '**⟨EMAIL jo@example.org⟩** or [mail](mailto:⟨EMAIL jo@example.org⟩), _⟨PHONE +1 415 555 0132⟩_',
  ],
};

const LEFT_ALONE = [
  'Order 4155550132 and order #4111111111111111 have shipped, tracking number 9400111899223197428490',
  'Заказ № 9161234567 на сумму 12 500 руб, заявка 4509 123456',
  'It costs $1,299.99, or 1500000 rupees; my card was charged 2500 dollars in 2019',
  'Upgrade from version 10.2.0.1 to v2.4.1.7, or to Chrome 120.0.0.0',
  'We met on 12/03/2024, again on 2024-05-17 at 10:30, and on March 3rd',
  'id 123e4567-e89b-12d3-a456-426614174000 at 2026-03-02T10:00:00Z, epoch 1772445600000',
  'const maxSize = 4294967295; @Override getUserName(user_id); import x from "@types/node"; password = input.value',
  'I will pay in May, and you may mark the bill as paid. Will you?',
  'May I ask? Hope is not a plan. Bill me later.',
  'вера в лучшее и надежда не умирают, я дочитала роман',
  'Роутер перезагрузили. Вайфай пропал в Москве и в Нижнем Новгороде, заказ с Озона не пришёл',
  'I live in Lyon and work at Siemens, near Central Park in New York',
  'My password is wrong, my password expired, and I forgot my username. Кодовое слово забыл.',
  'It is a 2 hour drive, 3 blocks down the road, via 2 stops. We are at example.com',
  'The server listens on 127.0.0.1 and 0.0.0.0, the mask is 255.255.255.0',
  'Kubernetes runs Postgres and Redis on Linux. I love Thai food and ginger tea.',
  'thanks a lot',
  'The file name is report and the product name is Falcon',
];

describe.each(Object.entries(FOUND))('%s', (_kind, texts) => {
  it.each(texts)('finds %j', async (marked) => expect(await remarked(marked)).toBe(marked));
});

it.each(LEFT_ALONE)('leaves %j as it is', async (text) => expect(await remarked(text)).toBe(text));

it.each([
  ['What are the last four digits of your card?', '⟨CARD 4417⟩'],
  ['Please confirm the last 4 digits of your SSN.', "it's ⟨SSN 4417⟩"],
  ['What is the PIN for your card?', '⟨SECRET 4417⟩'],
  ['Назовите кодовое слово', '⟨SECRET ромашка⟩'],
  ['Thanks. Who am I speaking with?', '⟨PERSON zorvan quell⟩'],
  ['Could I have your date of birth?', '⟨BIRTH_DATE 4 july 1990⟩'],
  ['Укажите номер договора', '⟨CONTRACT 77-1204⟩'],
  ['What is your order number?', '4155550132'],
  ['Your card is fine. How many did you buy?', '4417'],
  ['Which tool do you use?', 'zorvan'],
  ['What is your name?', 'why do you ask'],
])('after %j reads %j', async (question, marked) =>
  expect(await remarked(marked, vault(), { question })).toBe(marked),
);
