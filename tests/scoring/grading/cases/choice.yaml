- q: Which planet is the hottest?
  kind: choice
  expected: [B]
  options: [Mercury, Venus, Mars, Jupiter]
  right:
    - "b"
    - "B."
    - "[B]"
    - "**(b)**"
    - "\\boxed{\\text{B}}"
    - "A thick atmosphere makes Venus the hottest."
    - "A is closest to the Sun, but B is hotter. Answer: B"
    - "I'd go with option b."
    - "Not A. It's B."
    - "B is correct. A is wrong because Mercury has no atmosphere."
    - "A) Mercury - no\nB) Venus - yes\nC) Mars - no\nD) Jupiter - no"
    - "Venus, although Mercury is closer to the Sun."
    - "A. Wait, no: B."
    - "{\"answer\": \"B\"}"
    - "Mercury is closer to the Sun, but Venus is the hottest."
  wrong:
    - "A"
    - "a"
    - "A or B"
    - "B is tempting, but the answer is A."
    - "It can't be B, so A."
    - "Both A and B"
    - "A) Mercury\nB) Venus\nC) Mars\nD) Jupiter"
    - "Because I lack the data, I cannot choose."
    - "B looks plausible at first. On reflection I pick D."
    - "Mercury, since it's closer to the Sun than Venus."

- q: Which vitamin prevents scurvy?
  kind: choice
  expected: [A]
  options: [Vitamin C, Vitamin A, Vitamin D, Vitamin K]
  right: ["Vitamin C", "A) Vitamin C", "The answer is A because citrus prevents it.", "the answer is a."]
  wrong: ["Vitamin A", "C", "A lack of vitamin D causes it.", "The answer is a vitamin."]

- q: Which of these is a reptile?
  kind: choice
  expected: [D]
  options: [Frog, Salamander, Newt, Iguana]
  right:
    - "d)"
    - "(D) Iguana"
    - "Option D"
    - "An iguana is a reptile."
    - "A frog is an amphibian, so it must be D."
    - "The correct answer is **D. Iguana**."
    - "A, B and C are amphibians. D is the reptile."
    - "I can rule out A and B. Between C and D, I pick D."
    - "`D`"
    - "Answer:\nD"
    - "answer=d"
    - "<answer>D</answer>"
    - "Iguanas."
    - "D - the others (A, B, C) are amphibians."
    - "A looks plausible, but frogs are amphibians. D."
    - "I think it's d, the iguana."
  wrong:
    - "I'd say a newt."
    - "C or D"
    - "D is wrong; the answer is B."
    - "Not D."
    - "Definitely the salamander."
    - "C, D"
    - "None of these."
    - "D seems right at first, but actually it's C."
    - "Answer: A\nExplanation: unlike D, it has scales."
    - "I'd rather not guess."
    - "A/D"

- q: Which number is even?
  kind: choice
  expected: [A]
  options: ["14", "41", "7", "141"]
  right: ["14", "A) 14", "a", "A. It is divisible by 2.", "A is the only even number.", "Fourteen"]
  wrong: ["141", "A number such as 7.", "41 is a good choice."]

- q: What happens to pressure as depth increases?
  kind: choice
  expected: [B]
  options: [It decreases, It increases, It stays the same, It cannot be determined]
  right: ["It increases.", "As depth increases, the pressure increases."]
  wrong: ["As depth increases, it decreases.", "It stays the same as depth increases.", "It cannot be determined."]

- q: Which metal is the best conductor?
  kind: choice
  expected: [C]
  options: [Copper, Gold, Silver, Iron]
  right:
    - "c"
    - "Answer: **C**"
    - "The answer is \"C\"."
    - "C: silver"
    - "Silver conducts better than copper or gold."
    - "A copper wire is common, but silver is the best conductor."
    - "Let's check A: copper is good. B: gold is worse. The best is C."
    - "Option A is popular; however, option C is correct."
    - "\\(C\\)"
    - "It's (c), silver."
    - "My answer is C, not A."
    - "A metal like silver."
    - "<think>A or C... A?</think>C"
  wrong:
    - "Copper, though silver is close."
    - "A) Copper is better than C) Silver."
    - "I considered C but chose A."
    - "C is incorrect."
    - "Could be A, could be C."
    - "Either silver or copper."
    - "Answer: Cannot determine."
    - "Certainly gold."
    - "The answer is (a)."
    - "C. Actually, B."
    - "A and C are both right."

- q: Which of these is a planet?
  kind: choice
  expected: [A]
  options: [Neptune, The Moon, Sirius, Halley]
  right: ["A.", "(a)", "I pick A as it orbits the Sun.", "A Neptune", "Answer: a"]
  wrong: ["A star like Sirius.", "I need a hint.", "A good question! B.", "It's a moon."]

- q: Which is the correct unit of force?
  kind: choice
  expected: [B]
  options: [Newton metre, Newton, Joule, Watt]
  right: ["The newton."]
  wrong: ["The newton metre."]

- q: Which animal is the fastest on land?
  kind: choice
  expected: [B]
  options: [Lion, Cheetah, Horse, Greyhound]
  right: ["A cheetah is the fastest, so B.", "I believe b is right", "Answer: [b]", "*B*", "The cheetah.", "Option A, the lion, is too slow. Final answer: B", "B) Cheetah", "My pick is b.", "ANSWER: B)", "At first C seemed likely, but B is the answer."]
  wrong: ["A lion is the fastest.", "B or D", "Answer: Both are fast.", "Consider B, the cheetah: it tires quickly. So the answer is C.", "c) a horse", "Not B; I choose D.", "I cannot pick between B and C.", "The greyhound outruns the cheetah."]

- q: Which of these is a primary colour?
  kind: choice
  expected: [A]
  options: [Red, Orange, Purple, Dark red]
  right: ["A", "a.", "It's A.", "Red is a primary colour.", "Answer: A, red"]
  wrong: ["A colour such as orange.", "Dark red", "A primary colour is purple.", "Answer: Absolutely none."]

- q: Which year came first?
  kind: choice
  expected: [C]
  options: ["1066", "1215", "800", "1800"]
  right: ["800", "C (800)", "the answer's c"]
  wrong: ["1800", "D) 1800"]
