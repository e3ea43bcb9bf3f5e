import { list, type QuestionWords } from '../language.js';
import { time } from './time.js';

export const questions: QuestionWords = {
  marks: {
    own: list('my, mine, call me, about me, know me, address me, user, customer, client'),
    self: list('i, we, our, myself'),
    you: list('you, your, yourself'),
    past: list(
      'did, was, were, had, been, ago, last, earlier, previous, previously, before, yesterday, since, already, again, still, recent, recently',
    ),
  },
  general:
    list(`translat*, how do i say, how can i say, how would i say, how do you say, how to say, word for, in spanish, in french, in german, in italian
    in chinese, in japanese, in russian, define, definition, mean, means, meaning, synonym*, spell, spelling, spelt, joke, jokes, riddle, poem, funny, trivia
    fact, facts, coin, heads or tails, dice, a die, random number, purpose, convert, conversion, calculate, square root, plus, minus, divided by, multiplied
    percent of, math, maths, weather, capital of, explain, bot, robot, ai, human, real person, made you, created you, built you, designed you, programmed
 thank*, appreciat*, grateful, gratitude, bye, goodbye, enjoyed, nice chat, nice talking, your name, call you, your age, your birthday, are you a, are you an
 how old are you, teaspoon*, tablespoon*, ounces, kilograms, hilarious, laugh`),
  asking: list('what, whats, who, where, when, why, how, which, tell, give, name, write, is there, does, do'),
  dealings:
    list(`order, orders, refund*, ticket, complaint, claim, technician, engineer, repair*, delivery, parcel, booking, appointment, outage, invoice, bill
    our conversation, last conversation, previous conversation, last chat, previous chat, discuss*, talked, mentioned, recommend*, suggest*, advis*, promis*, agreed, decided, tried, fix, fixed, issue, error, saved, on file`),
  isPastTense: (word) => word.length > 4 && /[^e]ed$/.test(word),
  filler:
    list(`tell, told, remind, remember, recall, know, say, said, mention*, discuss*, talk*, spoke, speak about, conversation*, chat, happen*, last time
    earlier, previous*, before, ever, again, current*, now, right now, today, these days, exactly, kind, type, sort, user, customer, client, thing, things
    anything, something, everything, got, use, using, own, prefer*, show, list, give, check, find out, want to, like to, need to, on file, profile, details`),
  askingWhen: list('when, how long, what date, what day, which day, which month, what year, which year'),
  askingAssistant: list(
    'you said, you say, you told, you tell, you mention*, you recommend*, you suggest*, you advis*, you gave, you sent',
  ),
  time,
};
