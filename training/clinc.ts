import { z } from 'zod';
import { list } from '../src/language/language.js';
import { QUERY_KINDS, type QueryKind } from '../src/models/heads.js';
import { readText } from '../src/platform/text-file.js';
import { FOLDS, type Example } from './examples.js';

/** The intents of CLINC150 whose need of memory is plain. The others, such as setting a timer, are left out. */
const INTENTS: Partial<Record<QueryKind, string[]>> = {
  none: list(`
    greeting, goodbye, thank_you, tell_joke, fun_fact, meaning_of_life, flip_coin, roll_dice
    translate, definition, spelling, calculator, measurement_conversion, time, date, timezone
    are_you_a_bot, what_is_your_name, how_old_are_you, where_are_you_from, who_made_you, who_do_you_work_for
    do_you_have_pets, what_are_your_hobbies
  `),
  fact: list(`
    user_name, income, apr, credit_limit, credit_score, interest_rate, insurance, rewards_balance, balance
    pto_balance, payday, bill_due, min_payment, expiration_date, gas_type, routing
  `),
  history: list(
    'last_maintenance, transactions, spending_history, pto_used, order_status, application_status',
  ),
  request: list(`
    restaurant_suggestion, restaurant_reservation, meal_suggestion, travel_suggestion, book_hotel, book_flight
    car_rental, insurance_change, schedule_maintenance, new_card
  `),
};

const Row = z.object({ query: z.string(), intent: z.string() });

/** Reads CLINC150's training split, as JSON lines of `{query, intent}`. */
export function readClinc(file: string): Example<QueryKind>[] {
  const rows = readText(file)
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => Row.parse(JSON.parse(line)));
  return rows.flatMap(({ query, intent }, i) => {
    const labels = QUERY_KINDS.filter((kind) => INTENTS[kind]?.includes(intent));
    return labels.length > 0 ? [{ text: query, labels, fold: i % FOLDS }] : [];
  });
}
