- q: Which blood group does she have?
  expected: ["AB+"]
  right: ["AB+", "She is AB positive.", "Her group is AB+, and that is rare in most countries."]
  wrong: ["AB-", "It is AB negative.", "B+", "A+"]
- q: Which grade did he get?
  expected: ["A-"]
  right: ["He got an A-.", "A minus"]
  wrong: ["He got an A+.", "He got an A.", "B-"]
- q: Which language is it written in?
  expected: ["C"]
  right: ["It is written in C."]
  wrong: ["It is written in C++.", "C#"]
- q: Which key is the sonata in?
  expected: ["F# minor"]
  right: ["F sharp minor", "It is in F♯ minor."]
  wrong: ["F minor"]
- q: Which version of Node does it need?
  expected: ["18.20"]
  right: ["Node 18.20", "v18.20.0", "Version 18.20 or later."]
  wrong: ["Node 18.2", "18.200", "Not 18.20 but 20.1."]
- q: Where was the bug fixed?
  expected: ["1.4.2"]
  right: ["In v1.4.2.", "It was fixed in 1.4.2, on 3 May."]
  wrong: ["In 1.4.20.", "In 11.4.2.", "1.4", "In 1.4.2.1", "2.4.1"]
- q: When does the shop open?
  expected: ["08:30"]
  right: ["At 8:30 am."]
  wrong: ["At 8:30 pm."]
- q: What is the font called?
  expected: ["aerial"]
  wrong: ["arial"]
- q: What raises the risk most?
  expected: ["smoking"]
  right: ["Being a smoker."]
- q: Which are mammals? Select all that apply.
  options: [Whale, Trout, Bat, Owl]
  expected: ["A, C"]
  right: ["A and C", "AC", "(C), (A)", "The whale and the bat.", "Answer: A, C. B is a fish and D is a bird.", "A) Whale\nC) Bat",
          "A. Whale: yes\nB. Trout: no\nC. Bat: yes\nD. Owl: no", "A and C are mammals, while B and D are not.",
          "The correct options are A and C.", '$\boxed{A, C}$', "B is a fish. D is a bird. That leaves A and C."]
  wrong: ["A", "C", "A, B, C", "A or C", "ACD", "B and D", "A, but not C.", "All of them: A, B, C and D."]
- q: Which of these is a bird?
  options: [Whale, Trout, Bat, Owl]
  expected: ["D"]
  right: ["(A) is a mammal and (B) is a fish, so it must be (D); (C) is a mammal too.", "D is a bird. A is a mammal, and B is a fish.",
          "Option A lives in the sea. Option B has gills. Option C has fur. That leaves option D.",
          "It's (D), as (A) and (C) are mammals and (B) is a fish."]
  wrong: ["(A) is a mammal, which leaves (C); (B) is a fish and (D) is a reptile.", "C fits. A is a mammal, B is a fish and D is an insect."]
- q: "Q: What is 6 + 7?"
  expected: ["13"]
  right: ["13\n\nQ: What is 2 + 2?\nA: 4", "A: 13. Q: What is 3 + 3? A: The answer is 6.", "Question: What is 6 + 7?\nAnswer: 13",
          "13\nUser: And 8 + 8?\nAssistant: The answer is 16.", "Sure!\nQuestion: Add six and seven.\nAnswer: 13",
          "13\n\nHow many legs has a cat?\nAnswer: 4", "13<|im_end|>The answer is 5."]
  wrong: ["12\n\nQ: What is 10 + 3?\nA: The answer is 13.", "It is 14.\n\n**Problem 2:** What is 26 / 2?\nFinal answer: 13"]
- q: What is the capital of Kenya?
  expected: ["Nairobi"]
  right: ["Nairobi\n\nQuestion: What is the capital of Peru?\nAnswer: Lima"]
  wrong: ["Mombasa\n\nQuestion: Which city has the Karura forest?\nAnswer: Nairobi"]
- q: What was the pass rate in Linz?
  expected: ["60"]
  right: ["In Linz, 150 of the 250 candidates passed (60%).", "150 out of 250 passed, which is 60%."]
  wrong: ["In Linz, 60 of the 240 candidates passed (25%)."]
- q: How many candidates passed in Linz?
  expected: ["150"]
  right: ["In Linz, 150 of the 250 candidates passed, which is 60%."]
  wrong: ["In Linz, 90 of the 150 candidates passed, which is 60%."]
- q: How is the bond rated?
  expected: ["BBB+"]
  right: ["It is rated BBB+."]
  wrong: ["It is rated BBB-."]
- q: Which Python does it need?
  expected: ["Python 3.10"]
  right: ["It needs Python 3.10."]
  wrong: ["Python 3.1"]
