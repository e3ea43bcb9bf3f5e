import type { Recognizer } from '../recognizer.js';
import { card } from './card.js';
import { email } from './email.js';
import { iban } from './iban.js';
import { person } from './person.js';
import { phone } from './phone.js';
import { secret } from './secret.js';

export const RECOGNIZERS: readonly Recognizer[] = [secret, email, iban, card, phone, person];
