import { list, type Language } from '../language.js';

export const examples: Language['examples'] = {
  factual_recall: list(`
    what is my name, do you know my name, what do you call me, what name do you have for me, say my name, who am I, how is my name spelled in your records
    where do I live, which city am I in, what is my home address, what's my postcode, tell me my address, which country am I based in
    which plan am I on, what is my current tariff, what subscription do I have, what does my plan include, how much do I pay each month
    what's my email, what phone number do you have for me, how do I like to be contacted, which language do I prefer, what languages do I speak
    where do I work, what do I do for a living, who is my employer, what is my job title, how much do I earn, what's my salary, who is my manager
    what car do I drive, which router do I have, what phone do I use, what model is my laptop, what devices do I own, what colour is my bike
    am I allergic to anything, what diet am I on, can I eat peanuts, what medication do I take, who is my doctor, what is my blood type
    what is my dog called, what breed is my dog, do I have any pets, how old is my daughter, what's my wife's name, how many kids do I have
    where does my brother live, what does my husband do, am I married, when is my birthday, how old am I, what is my shoe size
    what is my favourite food, what music do I like, what are my hobbies, what do I dislike, do I like coffee, which seat do I prefer
    what do you know about me, what is in my profile, list my preferences, show me my details, remind me what my username is
    what is the interest rate on my loan, what is the limit on my account, how high is my overdraft, what's my balance, how many points do I have
    what kind of cover do I have, who is my provider, tell me about my policy, what are my membership perks, which bank am I with
    I need to know my account number, I want to know my rate, I'd like to find out what my allowance is, can you tell me my loyalty status
    let me know my data cap, please look up my customer number, could you check my contract details, give me my monthly fee, I forgot my tier
    is my card a gold one, is there a fee on my account, how much am I allowed to spend, how much can I borrow, am I covered for dental
    which city does the user live in, what plan is the customer on, what is the client's email, does the user have allergies, user preferences
    what is the user's name, where does she work, what car does he drive, what breed is Rex, how old is Tom, what does Maria like
    recommend a restaurant I would like, suggest a film for me tonight, what should I cook for dinner, any tips for my commute, pick a gift for my mother
    can you suggest some books that suit me, can you recommend something for my trip, what should I wear, which size should I order
  `),
  historical_context: list(`
    what did we try last time, what happened with my refund, when did I last call about the outage, what did we discuss yesterday
    why was my order cancelled, remind me what you recommended earlier, how did we fix the connection in March, what did the technician say
    have I reported this problem before, what was the outcome of my complaint, summarise our previous conversation, what did I tell you about the trip
    which options did you suggest last week, did we agree on a date, how many times have I changed the booking, what have we done so far
    where did I go on holiday, when did I buy the sofa, how long ago did I start running, how many weeks have passed since I moved
    how many days were there between my interview and the offer, which came first the concert or the wedding, which did I finish first
    what was the order of the trips I took, who did I meet on Friday, how long had I been waiting when it arrived, how long did it take me to recover
    how old was I when I graduated, what did I order two weeks ago, what was I working on last month, where were we, what was the last thing I asked
    when was my boiler last serviced, when was the last time I saw the dentist, how long has it been since my last check-up, what date was the repair done
    when did my van last go to the garage, when did I get the tyres changed, tell me when the filter was replaced, do you know when I last had it inspected
    on what day did I pay the deposit, when was the most recent visit, has the part been replaced yet, was the ticket ever resolved
    you mentioned a book earlier what was it called, in our last chat you gave me a list what was the third item, going back to what we talked about before
    I'm trying to recall the recipe that you gave me, can you remind me of the name of that hotel you told me about, what was that link you sent
    we spoke about this before what did you advise, I was looking at our earlier conversation and wanted to confirm the figure, what did you say about taxes
    the internet is down again like last month, the same error is back, it still doesn't work after your fix, any update on my case, is there news on the delivery
    I already sent the documents, as I said before the screen flickers, continue where we left off, did I ever mention my knee, what did the customer complain about
    what steps were taken on the router, why did the user cancel, what was decided about the contract, what was promised to me, history of billing problems
    when did Maria visit Rome, what did Tom say about his job, why did she quit, how did he feel after the race, what has Anna been doing lately
    previous issues with the modem, past orders, earlier troubleshooting, notes from the call, refund for the damaged parcel, what went wrong with the installation
  `),
  none: list(`
    where were you made, who was your inventor, who invented you, what company developed you, who discovered penicillin, where do penguins live
    when was the last eclipse, who won the world cup, I need help with a maths problem, can you tell me what a quasar is, what do you think we are here for
    hi, hello there, good morning, hey how's it going, what's up, how are you today, how have you been, nice to meet you, hope you are well, is everything ok with you
    thanks, thank you very much, I appreciate it, thanks for your help, that was helpful thank you, I am grateful, you have been great, many thanks for the answer
    bye, see you later, have a nice day, talk to you soon, I have to go now, it was nice talking to you, good night, that's all for now, farewell, I enjoyed our chat
    ok, yes, no, got it, sure, maybe, that's right, not really, never mind, sounds good, that's wrong, I don't know, sorry, cool, stop, say that again, speak more slowly
    who are you, what is your name, what should I call you, do you have a name, what do people call you, are you a robot, are you a real person, am I talking to a human
    is this a bot or a person, are you an AI, who created you, which company built you, who programmed you, who is your maker, who do you work for, who is your boss
    how old are you, what is your age, when were you born, when is your birthday, where are you from, where do you live, what can you do, what are your hobbies
    do you have pets, do you have feelings, what do you like to do, what's your favourite colour, tell me about yourself, I want to know who designed you, what can I ask you
    tell me a joke, make me laugh, know any good jokes, say something funny, I want to hear a joke about cats, tell me a riddle, write a poem about the sea, sing a song
    tell me something interesting, give me a fun fact about space, I'd like some trivia, share a cool fact, teach me something new about animals
    what is two plus two, what's 15 percent of 80, calculate 12 times 7, what is the square root of 144, divide 90 by 4, add 17 and 25, help me with this sum, 300 minus 41
    how many ounces are in a pound, convert 5 miles to kilometres, how many cups make a litre, how do I convert inches to centimetres, what is 70 fahrenheit in celsius
    what does ubiquitous mean, define entropy, what is the meaning of the word tenacious, give me the definition of irony, I need to know what ephemeral means, what is a synonym for big
    how do you spell necessary, spell the word rhythm, what is the correct spelling of receive, how many letters are in banana, I don't know how to spell colleague
    translate this word into Spanish, how do you say cheese in French, what is the German for window, how would I say good luck in Japanese, how do I ask for water in Italian
    flip a coin, heads or tails, toss a coin for me, I call tails, roll a die, roll two six sided dice, I need a dice roll, pick a random number
    what is the meaning of life, why are we here, what is the purpose of existence, is there a god, what do you think happiness is, what is the point of it all
    what is the capital of France, how far away is the moon, who wrote Hamlet, who was the first president, when did the war end, why is the sky blue, how tall is Everest
    what time is it, what is the date today, what day is it tomorrow, what's the weather like, will it rain in Paris, what time zone is Tokyo in, set a timer for ten minutes
    explain how vaccines work, how does a rainbow form, how many calories are in an apple, how long do eggs take to boil, write a function that sorts a list, what is the exchange rate
  `),
};
