/** Each of these, repeated, is a text on which a careless pattern or loop takes more than linear time. */
// prettier-ignore
export const HOSTILE_PIECES = [
  '1', '1 ', '1-', '1.', '+1 (', '12 34 ', 'a', 'a.', 'a@', 'a@a.', '@', ' at a dot ', 'a1', 'ab12 ', 'f:',
  'ff:', '%41', '\\n', '[', '[EMAIL_1', ' ', '\n', '\u200b', 'e\u0301', 'card 1 ', 'card number is ',
  'password ', 'password: "', 'sk-', 'eyJaaaaaaaa.', '://a:', '-----BEGIN PRIVATE KEY-----', 'Anna ',
  'A. ', 'van ', 'my name is ', 'zq ', 'ул. ', '1 st ', 'Apt. 1 ', 'address is 1 ', 'паспорт 45 ',
  'Иванов ', 'born 1 ', 'aB', '字', '*', 'xx ',
];
