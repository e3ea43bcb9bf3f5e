import { list, type Language } from '../language.js';

export const cues: Language['cues'] = {
  PHONE: list('телефон*, тел, мобильн*, сотов*, звоните, позвоните, перезвоните, мой номер'),
  CARD: list('карта, карты, карту, карте, карточк*'),
  SECRET: list('пароль, пин, пин код'),
  OTHER: list('заказ*, заявк*, трек*, верси*, сумм*, артикул*'),
};

export const nameCues = list('меня зовут, моё имя, моя фамилия');

export const wordNames = list('вера, надежда, любовь, роман, лев');
