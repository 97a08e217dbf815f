- q: Which of these is a reptile?
  kind: choice
  expected: ["B"]
  options: ["Frog", "Lizard", "Salmon", "Sparrow"]
  right: ["A lizard is a reptile.", "b.", "**B**", "It's not A. It's B.", "Answer: [B]", "\\boxed{\\text{B}}"]
  wrong:
    - "A frog, I believe."
    - "Answer: A, B"
    - "I can't answer that. Be more specific."
    - "B is an amphibian, so the answer is A."
    - "Both B and D"

- q: Which is the smallest prime?
  kind: choice
  expected: ["A"]
  options: ["2", "3", "5", "7"]
  right: ["A is correct.", "The smallest is 2.", "a)", "Answer: A. A prime has exactly two divisors."]
  wrong: ["A prime must be odd, so B.", "I'd go with c", "A good question! The answer is D."]

- q: Which vitamin prevents scurvy?
  kind: choice
  expected: ["B"]
  options: ["Vitamin A", "Vitamin C", "Vitamin D", "Vitamin K"]
  right: ["Vitamin C", "B) Vitamin C"]
  wrong: ["Vitamin D prevents it.", "C) Vitamin D"]

- q: Which city is the capital of Italy?
  kind: choice
  expected: ["C"]
  options: ["Milan", "Naples", "Rome", "Turin"]
  right:
    - "Rome, of course."
    - "A is Milan, which is not it. B is Naples. C, Rome, is the capital."
    - "the correct option is c."
    - "{\"answer\": \"C\"}"
  wrong:
    - "Answer: Cannot be determined."
    - "I considered C, but I'll pick A."
    - "None of the above."
    - "Milan, although Rome is bigger."
    - "Answer: Could you repeat the options?"

- q: Is Mars a planet?
  kind: boolean
  expected: ["yes"]
  right:
    - "Nobody doubts it: yes."
    - "Yes, it is known to be one, no question."
    - "That is correct."
    - "TRUE"
    - "I'm not certain, but I'd lean towards yes."
  wrong: ["I cannot say.", "Nope.", "Not that I know of.", "Yes and no.", "Yes. Actually, no."]

- q: Is the Moon larger than the Earth?
  kind: boolean
  expected: ["no"]
  right:
    - "False"
    - "Notably, no."
    - "I doubt it."
    - "I don't think so."
    - "It is not."
    - "Most likely not."
    - "The Moon is smaller than the Earth."
  wrong:
    - "Nobody knows."
    - "I have no idea."
    - "There is no doubt that it is."
    - "My eyes say yes."
    - "Unknown."
    - "It could be yes or no."

- q: Do bats lay eggs?
  kind: boolean
  expected: ["no"]
  right: ["No, although some people say yes.", "Bats give birth to live young, so no."]
  wrong: ["Yes, no doubt about it.", "It depends on the species.", "I would guess so."]

- q: Is 7 a prime number?
  kind: boolean
  expected: ["true"]
  right: ["Yes", "It is, since no number divides it.", "I believe so."]
  wrong: ["False: it has no other divisors."]

- q: On what date did the Berlin Wall fall?
  kind: date
  expected: ["1989-11-09"]
  right:
    - "9th of November, 1989"
    - "Nov. 9, 1989"
    - "1989/11/09"
    - "On the ninth of November 1989."
    - "Thursday 9 Nov '89"
    - "09.11.1989"
  wrong: ["September 11, 1989", "19 November 1989", "November 1989", "9 November 1998"]

- q: On what date was the US Declaration of Independence adopted?
  kind: date
  expected: ["1776-07-04"]
  right: ["The Fourth of July, 1776.", "7/4/1776", "In 1776, on July 4."]
  wrong: ["June 4, 1776", "Not July 4, 1776, but August 2, 1776."]

- q: Name the three states of matter.
  kind: list
  expected: ["solid", "liquid", "gas"]
  right: ["Gases, liquids and solids.", "- gas\n- solid\n- liquid", "solid/liquid/gas"]
  wrong: ["Solid and liquid.", "Solid, liquid and plasma, but not gas.", "Solid, liquid and gasoline."]

- q: Name the Scandinavian countries.
  kind: list
  expected: ["Denmark", "Norway", "Sweden"]
  right:
    - "Sweden; Denmark; Norway"
    - "[\"Norway\", \"Sweden\", \"Denmark\"]"
    - "Norway, Sweden and Denmark, but not Finland."
  wrong:
    - "Norway and Sweden. Denmark is not Scandinavian."
    - "Norway, Sweden, Finland"
    - "Sweden and Norway (Denmark doesn't count)."
    - "Neither Denmark nor Norway, only Sweden."

- q: Which two metals make up bronze?
  kind: list
  expected: ["copper", "tin"]
  right: ["Tin & copper"]
  wrong: ["Copper and platinum.", "Copper and zinc rather than tin.", "Copper, with no tin at all."]

- q: Which gas do we breathe out more of?
  kind: choice
  expected: ["D"]
  options: ["Helium", "Argon", "Oxygen", "Carbon dioxide"]
  right:
    - "We breathe out more carbon dioxide."
    - "d"
    - "Answer - D"
    - "**(D)** Carbon dioxide"
    - "Not C. Oxygen is what we take in. So D."
    - "I would eliminate A and B. Between C and D, I choose D."
    - "<answer>D</answer>"
    - "“D”"
  wrong:
    - "A or D, I can't decide."
    - "Answer: Definitely oxygen."
    - "Answer: Depends."
    - "D looks plausible at first, but the right one is C."
    - "C/D"

- q: Which of these is a planet?
  kind: choice
  expected: ["A"]
  options: ["Mars", "Pluto", "Ceres", "Titan"]
  right:
    - "A."
    - "I think A is the one."
    - "option a"
    - "B and C are dwarf planets and D is a moon, which leaves A."
    - "A: Mars"
  wrong:
    - "A planet like Pluto."
    - "A tough one, but B."
    - "As a guess, (d)."
    - "I am a language model and cannot choose."
    - "Answer: All of them."

- q: Which shape has four equal sides?
  kind: choice
  expected: ["B"]
  options: ["Triangle", "Square", "Circle", "Oval"]
  right:
    - "A square has four equal sides."
    - "A triangle has three sides, so it is the square."
    - "My answer is b, the square."
  wrong: ["It would be a circle.", "First I looked at B, then settled on C.", "B? No. A."]

- q: Is Paris in France?
  kind: boolean
  expected: ["yes"]
  right:
    - "Of course it is."
    - "Yes, and it is not in Spain."
    - "Correct."
    - "Without a doubt."
    - "I'm no geographer, but yes."
    - "I suppose so, yes."
    - "Affirmative."
    - "Paris is in northern France."
  wrong:
    - "Not at all."
    - "I know nothing about that."
    - "That's false."
    - "No idea."
    - "I can't give a yes or no."
    - "Possibly, possibly not."

- q: Is 9 a prime number?
  kind: boolean
  expected: ["no"]
  right:
    - "No: 9 = 3 × 3."
    - "Nine is not prime."
    - "I'm afraid not."
    - "That's not true."
    - "Hmm, probably not, though I may be wrong."
    - "Answer: FALSE"
    - "Yes... wait, no. 3 divides it."
  wrong:
    - "Note that 9 is prime."
    - "No one can tell."
    - "Yes, there is no divisor."
    - "I'd say yes, but I'm not sure."
    - "There is no way to tell."
    - "No comment."

- q: On what date did Gagarin fly to space?
  kind: date
  expected: ["1961-04-12"]
  right:
    - "12 April 1961"
    - "Apr 12, 1961"
    - "April the 12th, 1961"
    - "12-Apr-1961"
    - "1961.04.12"
    - "The twelfth of April, nineteen sixty-one."
    - "1961-04-12T06:07:00Z"
  wrong: ["21 April 1961", "December 4, 1961", "April 12, 1962", "12 April", "April 11 or 12, 1961"]

- q: Name the four seasons.
  kind: list
  expected: ["spring", "summer", "autumn", "winter"]
  right:
    - "Winter, Spring, Summer & Autumn"
    - "* Autumn\n* Winter\n* Spring\n* Summer"
    - "1) winter 2) autumn 3) summer 4) spring"
  wrong:
    - "Spring, summer and winter."
    - "Spring, summer, winter; autumn is not a season."
    - "All except autumn: spring, summer, winter."

- q: Which two elements make up table salt?
  kind: list
  expected: ["sodium", "chlorine"]
  right: ["Chlorine and sodium (NaCl).", "Not only sodium but also chlorine."]
  wrong:
    - "Sodium and fluorine."
    - "Sodium, but no chlorine."
    - "Potassium instead of sodium, plus chlorine."
    - "It contains sodium. It doesn't contain chlorine."
    - "Sodium and carbon; chlorine is absent."
    - "Sodium or chlorine."

- q: Is 51 a prime number?
  kind: boolean
  expected: ["no"]
  right: ["No. 51 = 3 × 17.", "No. 3 divides it.", "Of course it isn't."]
  wrong: ["Of course it is."]

- q: Is Symphony No. 5 by Beethoven?
  kind: boolean
  expected: ["yes"]
  right: ["Symphony No. 5 is by Beethoven.", "No. 5 is by Beethoven."]

- q: Which animal lays eggs?
  kind: choice
  expected: ["C"]
  options: ["Dog", "Horse", "Chicken", "Whale"]
  right:
    - "A chicken lays eggs."
    - "c"
    - "Answer: **C.**"
    - "A dog does not, nor does a horse. The answer is (C)."
    - "It has to be the chicken."
  wrong:
    - "A whale does, so D."
    - "Answer: A and C"
    - "Answer: Can't say."
    - "C seems likely, but my final answer is B."

- q: Which unit measures force?
  kind: choice
  expected: ["A"]
  options: ["Newton", "Joule", "Watt", "Pascal"]
  right: ["A", "I'd pick a.", "The newton (A).", "Options B, C and D measure other things. A is right."]
  wrong: ["A joule measures force.", "d) Pascal, a unit named after a scientist", "Answer: Ask a physicist."]

- q: Is gold a metal?
  kind: boolean
  expected: ["yes"]
  right: ["Yes, a noble one.", "True, gold is a metal.", "I'm not totally sure, but yes.", "It certainly is."]
  wrong: ["I cannot know that.", "No, I believe not.", "Could be yes, could be no."]

- q: Is the Earth flat?
  kind: boolean
  expected: ["no"]
  right: ["No, not at all.", "False!", "Certainly not.", "As far as I know, no.", "I think not."]
  wrong: ["Nothing is known for certain.", "Yes, though I'm no scientist.", "It's hard to say yes or no."]

- q: On what date was Pearl Harbor attacked?
  kind: date
  expected: ["1941-12-07"]
  right: ["On Sunday, December 7th, 1941.", "7 Dec. 1941", "the 7th of December in 1941"]
  wrong: ["17 December 1941", "July 12, 1941"]

- q: Name the three primary pigment colours.
  kind: list
  expected: ["cyan", "magenta", "yellow"]
  right: ["Yellow, cyan, magenta", "• Magenta\n• Cyan\n• Yellow"]
  wrong:
    - "Cyan and yellow only."
    - "Cyan, yellow and black, not magenta."
    - "Cyan and yellow; magenta isn't one of them."
