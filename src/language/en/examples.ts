import { list, type Language } from '../language.js';

export const examples: Language['examples'] = {
  factual_recall: list(`
    what is my name, where do I live, which plan am I on, what is my current tariff, what's my email
    who is my account manager, where do I work, what do I do for a living, what car do I drive
    am I allergic to anything, what is my dog called, how old is my daughter, what breed is my dog
    which language do I prefer, what is my favourite food, do I have any pets, what phone number do you have for me
    how do I like to be contacted, what do you know about me, which city does the user live in
    what plan is the customer on, tell me my address, when is my birthday, which router do I have
  `),
  historical_context: list(`
    what did we try last time, what happened with my refund, when did I last call about the outage
    what did we discuss yesterday, why was my order cancelled, remind me what you recommended earlier
    how did we fix the connection in March, what did the technician say, have I reported this problem before
    what was the outcome of my complaint, summarise our previous conversation, what did I tell you about the trip
    which options did you suggest last week, did we agree on a date, the internet is down again like last month
    how many times have I changed the booking, what have we done so far, where did I go on holiday
  `),
  none: list(`
    hi, hello there, good morning, thanks, thank you very much, ok, bye, see you later, yes, no, got it
    how are you, tell me a joke, what is the capital of France, what time is it, who are you, what can you do
    what is two plus two, translate this word into Spanish, what's the weather like, how do you spell necessary
    write a poem about the sea, are you a robot, have a nice day, that's great, how far away is the moon
  `),
};
