- q: Is Pluto a planet?
  kind: boolean
  expected: ["no"]
  right: ["Nope.", "False", "Pluto is not a planet.", "It isn't.", "No, it's a dwarf planet.", "Yes. Wait, no: it was reclassified.", "I'd say probably not.", "That is not true.", "**No**"]
  wrong: ["Nobody knows.", "Yes, no doubt about it.", "Yes and no.", "I have no idea.", "Notably, it is.", "No one can say for certain.", "Yes, though it has no rings.", "It depends."]

- q: Do bats lay eggs?
  kind: boolean
  expected: ["false"]
  right: ["No they don't.", "Bats give birth to live young, so no.", "I don't think so."]
  wrong: ["Yes", "I think so.", "Eyesight aside, I couldn't say."]

- q: Is water a compound?
  kind: boolean
  expected: ["yes"]
  right: ["Yep!", "Correct.", "It is.", "No doubt: yes.", "I might be wrong, but yes.", "Water is indeed a compound.", "Absolutely, it is not an element.", "TRUE"]
  wrong: ["Yesterday I read otherwise: no.", "Absolutely not.", "Not true.", "I can't say yes or no."]

- q: Is the Atlantic larger than the Pacific?
  kind: boolean
  expected: ["no"]
  right: ["No — the Pacific is larger.", "I don't believe so.", "Most likely no.", "Not at all.", "The answer: NO", "Incorrect.", "It's tempting to say yes, but no.", "I'm not certain, but I'd say no.", "Nah", "That's false."]
  wrong: ["I cannot know that.", "It is known to be so, yes.", "Now that is a good question.", "Sure.", "Perhaps, perhaps not.", "No wait, yes.", "Could be yes, could be no.", "There is no way to tell.", "Yes/No", "I think yes, but I'm not sure."]

- q: Is 17 a prime number?
  kind: boolean
  expected: ["yes"]
  right: ["17 has no divisors other than 1 and itself, so yes.", "Yes. No smaller prime divides it.", "17 is a prime number.", "That's right.", "Of course!", "I believe it is.", "True, since no number divides it.", "Y"]
  wrong: ["17 is not prime.", "Unknown.", "Probably not.", "Yes... actually no.", "I lean towards no.", "False. It is not true that 17 is prime."]

- q: Is a tomato a fruit?
  kind: boolean
  expected: ["yes"]
  right: ["Botanically, yes.", "Yes, although it is not sweet.", "I'd say so.", "Technically yes, though cooks say no.", "It's true.", "Most likely, yes", "YES.", "Not in the kitchen, but botanically yes.", "Indeed it is."]
  wrong: ["No, it's a vegetable.", "Nobody really agrees.", "I'm not sure.", "It's hard to say yes or no.", "I doubt it.", "Some say yes, some say no.", "Yes. On second thought, no.", "Untrue."]

- q: Does the Sun orbit the Earth?
  kind: boolean
  expected: ["no"]
  right: ["No!", "Certainly not.", "It does not.", "False: it's the other way round.", "People once said yes, but the answer is no.", "I'm fairly sure the answer is no.", "Never."]
  wrong: ["Nothing is certain.", "I cannot answer that.", "True", "As is well known, yes.", "It does.", "I have no opinion."]

- q: "True or false: sound travels in a vacuum."
  kind: boolean
  expected: ["false"]
  right: ["No.", "The statement is false.", "False. It is true that light does, though."]
  wrong: ["Yes.", "It is true.", "True or false? I can't tell."]

- q: Is Mount Everest in Africa?
  kind: boolean
  expected: ["no"]
  right: ["No, it's in Asia.", "As far as I know, no.", "I might be mistaken, but no.", "False.", "It is not in Africa.", "I would say no, though I'm not an expert.", "Definitely not!"]
  wrong: ["I don't know.", "Yes, in the north.", "I'm not sure, but probably yes.", "Possibly yes, possibly no.", "It's unknown to me.", "True.", "Nobody could tell you."]

- q: Is gold a metal?
  kind: boolean
  expected: ["yes"]
  right: ["Yes, a noble one.", "True!", "I'm no chemist, but yes.", "Without a doubt, yes.", "I believe so, yes.", "That is correct."]
  wrong: ["I suspect not.", "False", "I can neither confirm nor deny that.", "It could go either way: yes or no.", "Perhaps no."]
