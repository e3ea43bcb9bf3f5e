import { doubtful, type Recognizer } from '../recognizer.js';
import { accessCode } from './access-code.js';
import { account } from './account.js';
import { address } from './address.js';
import { birthDate } from './birth-date.js';
import { card } from './card.js';
import { contract } from './contract.js';
import { identityCard } from './de/identity-card.js';
import { kvnr, rvnr } from './de/insurance.js';
import { steuerId } from './de/steuer-id.js';
import { imei } from './device/imei.js';
import { ip } from './device/ip.js';
import { mac } from './device/mac.js';
import { sim } from './device/sim.js';
import { driverLicense } from './driver-license.js';
import { email } from './email.js';
import { dni } from './es/dni.js';
import { nuss } from './es/nuss.js';
import { nir } from './fr/nir.js';
import { handle } from './handle.js';
import { iban } from './iban.js';
import { id } from './id.js';
import { passport } from './passport.js';
import { phone } from './phone.js';
import { plate } from './plate.js';
import { inn } from './ru/inn.js';
import { oms } from './ru/oms.js';
import { russianPassport } from './ru/passport.js';
import { snils } from './ru/snils.js';
import { secret } from './secret.js';
import { nino } from './uk/nino.js';
import { ssn } from './us/ssn.js';

/** Where two find the same text and no cue decides, the earlier gives the type. */
export const RECOGNIZERS: readonly Recognizer[] = [
  secret,
  accessCode,
  email,
  iban,
  doubtful(ip),
  mac,
  birthDate,
  nir,
  imei,
  sim,
  card,
  ssn,
  nino,
  phone,
  steuerId,
  rvnr,
  kvnr,
  identityCard,
  dni,
  nuss,
  snils,
  inn,
  oms,
  russianPassport,
  passport,
  driverLicense,
  account,
  contract,
  plate,
  doubtful(handle),
  doubtful(address),
  id,
];
