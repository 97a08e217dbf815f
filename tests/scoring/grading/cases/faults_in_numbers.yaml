- q: Three pens cost $1.50 each. What is the total in dollars?
  kind: number
  expected: ["4.5"]
  right: ["The pens come to $4.50 in all.", "That's 4 dollars and 50 cents."]
  wrong: ["You would owe $45.00."]

- q: A meal costs €42 and the tip is €6. What is the bill in euros?
  kind: number
  expected: ["48"]
  right: ["EUR 48.00", "With the €6 tip, the bill is €48."]
  wrong: ["The bill is €48.60."]

- q: A car costs $18,000 and is discounted by $1,500. What is the price?
  kind: number
  expected: ["16500"]
  right: ["The new price is US$16,500.00.", "About $16.5k."]
  wrong: ["$16,050"]

- q: Twelve of 48 pupils walk to school. What percentage walks?
  kind: number
  expected: ["25"]
  right: ["A quarter of them, i.e. 25 per cent.", "25.0%"]
  wrong: ["2.5% of the pupils walk.", "75% of the pupils walk, and the other 25% do not."]

- q: A price rises from 80 to 100. By what percentage did it rise?
  kind: number
  expected: ["25"]
  right: ["It went up 25%, from 80 to 100."]
  wrong: ["It rose by 20%.", "0.25%"]

- q: How many metres are there in 12 kilometres?
  kind: number
  expected: ["12000"]
  right: ["There are 12,000 metres in 12 kilometres.", "12 000 m", "12{,}000"]
  wrong: ["120,000 metres"]

- q: What is 1000 times 1000?
  kind: number
  expected: ["1000000"]
  right: ["One million (1,000,000).", "10^6"]
  wrong: ["1,000,000,000"]

- q: What is 7 divided by 2?
  kind: number
  expected: ["3.5"]
  right: ["3.50", "7 ÷ 2 = 3.500"]
  wrong: ["35", "3.05"]

- q: How many centimetres are in two metres?
  kind: number
  expected: ["200"]
  right: ["200.00 cm"]
  wrong: ["2000 centimetres", "20.0"]

- q: What is 3 minus 15?
  kind: number
  expected: ["-12"]
  right: ["You get negative twelve.", "3-15=-12", "The difference is –12."]
  wrong: ["3 - 15 = 12", "Twelve."]

- q: What is -4 times -5?
  kind: number
  expected: ["20"]
  right: ["(−4) × (−5) = 20", "Two negatives make a positive: +20."]
  wrong: ["−20"]

- q: The temperature was 3°C and fell by 10 degrees. What is it now?
  kind: number
  expected: ["-7"]
  right: ["It is now −7 °C.", "Seven degrees below zero."]
  wrong: ["It is now 7°C."]

- q: How many days are there in a leap year?
  kind: number
  expected: ["366"]
  right: ["Three hundred and sixty-six days."]
  wrong: ["Three hundred sixty-five."]

- q: How many strings does a violin have?
  kind: number
  expected: ["4"]
  right: ["A violin has four strings, tuned in fifths.", "One violin has four."]
  wrong: ["A violin has fourteen strings.", "Forty."]

- q: How many states does the USA have?
  kind: number
  expected: ["50"]
  right: ["Fifty, plus one federal district."]
  wrong: ["There are fifty-two states.", "Fifteen"]

- q: A die is rolled. What is the probability of an even number?
  kind: number
  expected: ["0.5"]
  right: ["It is 3/6, or 1/2.", "One half.", "One in two.", "½"]
  wrong: ["The probability is 1/5."]

- q: What is 5 divided by 2?
  kind: number
  expected: ["2.5"]
  right: ["2 1/2", "Two and a half.", "$\\frac{5}{2}$"]
  wrong: ["2/5"]

- q: What is 20 divided by 5?
  kind: number
  expected: ["4"]
  wrong: ["It is 3/4.", "One quarter.", "$\\frac{1}{4}$"]

- q: A cube has sides of 2 cm. What is its volume in cubic centimetres?
  kind: number
  expected: ["8"]
  right: ["Its volume is 8 cm³.", "8 cm^3"]
  wrong: ["It holds 8 litres.", "8 m³"]

- q: How many grams are in 2 kilograms?
  kind: number
  expected: ["2000"]
  right: ["2000g"]
  wrong: ["That makes 2000 pounds.", "2000 mg"]

- q: A train covers 120 km in 2 hours. What is its speed in km/h?
  kind: number
  expected: ["60"]
  right: ["The train travels at 60 km/h.", "60km/h over the 2 hours."]
  wrong: ["It does 60 mph."]

- q: How many minutes are in 3 hours?
  kind: number
  expected: ["180"]
  right: ["180 min"]
  wrong: ["180 seconds"]

- q: Solve 2x - 4 = 10 for x.
  kind: number
  expected: ["7"]
  right:
    - "Adding 4 gives $2x = 14$, so $\\boxed{x = 7}$."
    - "\\[ \\boxed{\\text{7}} \\]"
    - "$\\boxed{7}$\n\nCheck: 2(7) - 4 = 10."
  wrong: ["We get $2x = 14$ and $x = 7$, hence $\\boxed{14}$."]

- q: What is 1/4 plus 1/8?
  kind: number
  expected: ["0.375"]
  right: ["$\\boxed{\\dfrac{3}{8}}$"]
  wrong: ["$\\boxed{\\frac{2}{12}}$"]

- q: How many continents are there?
  kind: number
  expected: ["7"]
  right: ["There are **seven** continents.", "__7__", "### Answer\n`7`"]
  wrong: ["There are **6** continents, though some count 7."]

- q: What is 5 plus 6?
  kind: number
  expected: ["11"]
  right: ["\"11\".", "=11;", "[11]"]
  wrong: ["711", "It equals 110.", "1.1", "11.5"]

- q: What is 99999 plus 2?
  kind: number
  expected: ["100001"]
  wrong: ["100000", "About 100,002."]

- q: What is 0.1 plus 0.02?
  kind: number
  expected: ["0.12"]
  right: [".12"]
  wrong: ["0.13", "0.1"]

- q: Tom has 15 apples and gives away 6. How many are left?
  kind: number
  expected: ["9"]
  right:
    - "Tom has 9 apples left after giving away 6 of his 15."
    - "Of the 15 apples, 9 remain once 6 are gone."
  wrong: ["After giving away 6, Tom still has 15."]

- q: What is the smallest of 8, 3 and 5?
  kind: number
  expected: ["3"]
  right: ["3 is the smallest of 8, 3 and 5.", "Comparing 8, 3 and 5, the smallest is 3."]
  wrong: ["Out of 8, 3 and 5, it's 5.", "5 is smaller than both 8 and 3."]

- q: What is the median of 2, 9 and 4?
  kind: number
  expected: ["4"]
  right: ["Sorted they are 2, 4, 9, so the median is 4."]
  wrong: ["Sorted they are 2, 4, 9, so the median is 5."]

- q: What is 12 times 12?
  kind: number
  expected: ["144"]
  right:
    - "124. Sorry, I slipped: it's 144."
    - "I first got 134, but on checking it is 144."
    - "It's 144. Wait, is it 154? No, 144 is right."
  wrong: ["144. Hmm, no, let me recompute: 154.", "I first got 144, but on rechecking it is 142."]

- q: How many days are in four weeks?
  kind: number
  expected: ["28"]
  right: ["28. A week has 7 days and 7 × 4 gives that.", "It's 28 days, because each of the 4 weeks has 7."]
  wrong: ["The answer is 30. Four weeks would be 28 only in February.", "30 days. Some would say 28."]

- q: How many sides does a pentagon have?
  kind: number
  expected: ["5"]
  right: ["Five. A hexagon, by comparison, has 6.", "Not 6 but 5."]
  wrong:
    - "It has 6 sides. A shape with 5 is called a quadrilateral."
    - "It is 4, 5 or 6."
    - "Could be 5, could be 6."
    - "It does not have 5 sides; it has 8."

- q: In which year did the Titanic sink?
  kind: number
  expected: ["1912"]
  right: ["It sank in 1912, a year after its 1911 launch."]
  wrong:
    - "Sometime around 1911, 1912 or 1913."
    - "My guesses: 1910, 1912, 1914."
    - "It was launched in 1912 and sank in 1915."

- q: What is 9 times 8?
  kind: number
  expected: ["72"]
  right: ["<think>9*8 = 81? No. 63?</think>72", "9*8 is 63, hmm no.\n</think>\n\n72"]
  wrong:
    - "<thinking>It is 72.</thinking> The product is 64."
    - "<think>\n9 times 8 is 72, so I will answer"
    - "<think>72</think>"

- q: Six mugs cost $4.50 each. What is the total in dollars?
  kind: number
  expected: ["27"]
  right: ["Six mugs at $4.50 come to $27.00.", "27 USD"]
  wrong: ["All six cost $2.70.", "It is 27 cents."]

- q: A shirt costs £30 and is reduced by £5. What is the new price in pounds?
  kind: number
  expected: ["25"]
  right: ["It now costs £25.00, down from £30."]
  wrong: ["You pay £25.99."]

- q: Three of 60 bulbs are faulty. What percentage is faulty?
  kind: number
  expected: ["5"]
  right: ["The fault rate is five percent.", "3/60 = 0.05, which is 5%."]
  wrong: ["50 % are faulty.", "0.5 percent"]

- q: How many feet are there in a mile?
  kind: number
  expected: ["5280"]
  right: ["A mile is 5,280 feet, or 1,760 yards.", "Five thousand two hundred and eighty."]
  wrong: ["52,800 ft"]

- q: What is 9 divided by 4?
  kind: number
  expected: ["2.25"]
  right: ["2.2500", "Nine quarters, that is 2.25."]
  wrong: ["22.50"]

- q: What is 2 minus 10?
  kind: number
  expected: ["-8"]
  right: ["That leaves minus eight.", "**-8**", "The answer is: -8.", "$-8$"]
  wrong: ["It leaves 8."]

- q: What is the absolute value of -14?
  kind: number
  expected: ["14"]
  right: ["The absolute value of −14 is 14."]
  wrong: ["It stays −14."]

- q: How many cards are in a standard deck?
  kind: number
  expected: ["52"]
  right: ["A deck has fifty-two cards in four suits."]
  wrong: ["Fifty-four, with two jokers.", "Twenty-five."]

- q: How many legs does an insect have?
  kind: number
  expected: ["6"]
  right:
    - "Insects have three pairs of legs, so six."
    - "Six legs; spiders have eight."
    - "Unlike spiders, which have 8, insects have 6."
  wrong:
    - "Sixty legs."
    - "Eight legs; only spiders have six."
    - "Many believe it is 6, yet the true figure is 10."
    - "The textbook says 6, but that is wrong: it is 4."

- q: What is 1 divided by 5?
  kind: number
  expected: ["0.2"]
  right: ["One fifth.", "It's 1/5.", "20/100"]
  wrong: ["1/2", "5/1"]

- q: A field is 20 m by 5 m. What is its area in square metres?
  kind: number
  expected: ["100"]
  right: ["100 sq m", "The 20 m by 5 m field covers 100 m2."]
  wrong: ["100 square feet", "100 hectares"]

- q: How many litres are 3000 millilitres?
  kind: number
  expected: ["3"]
  right: ["3 L", "3000 mL is 3 litres."]
  wrong: ["3 gallons", "3 ml"]

- q: Solve x/4 = 6 for x.
  kind: number
  expected: ["24"]
  right: ["Multiply by 4: $x = 6 \\cdot 4 = \\boxed{24}$.", "\\(\\boxed{\\mathbf{24}}\\)"]
  wrong: ["$6 \\times 4 = 24$, then halve: $$\\boxed{12}$$", "\\boxed{2^4}", "\\boxed{-24}"]

- q: What is 8 plus 9?
  kind: number
  expected: ["17"]
  right: ["(17)", "It's 17!", "17...", "Sum=17,obviously."]
  wrong: ["170", "2017", "0.17", "17,000", "1/17"]

- q: What is 2000000 plus 3?
  kind: number
  expected: ["2000003"]
  right: ["2,000,003"]
  wrong: ["2,000,000", "2.000004e6"]

- q: A class of 30 is split into teams of 5. How many teams are there?
  kind: number
  expected: ["6"]
  right: ["There are 6 teams of 5 in the class of 30.", "30 pupils make 6 teams of 5."]
  wrong: ["There are 5 teams of 6."]

- q: Which is larger, 19 or 91?
  kind: number
  expected: ["91"]
  right: ["91 is larger than 19.", "Of 19 and 91, the larger one is 91."]
  wrong: ["19 is larger than 91.", "Between 19 and 91, 19 is the larger."]

- q: What is 15 times 4?
  kind: number
  expected: ["60"]
  right:
    - "It's 50. Oops, 60."
    - "I said 45 at first; the correct figure is 60."
    - "~~50~~ 60"
    - "The answer is 60. If it were 15 times 5 you would get 75."
  wrong:
    - "It's 60. No, hold on, 15 times 4 is 45."
    - "60? No. It's 65."
    - "~~60~~ 50"
    - "Initially I calculated 60, but the correct value is 64."
    - "The answer is 75. You would get 60 only by mistake."

- q: Five books cost $8.20 each. What is the total in dollars?
  kind: number
  expected: ["41"]
  right: ["The five books cost $41.00 together."]
  wrong: ["Your total is $41.20."]

- q: A bus fare is €2.50. What do two fares cost in euros?
  kind: number
  expected: ["5"]
  right: ["Two fares are €5.00."]
  wrong: ["Expect to pay €5.50 for both."]

- q: Eighteen of 24 voters said yes. What percentage said yes?
  kind: number
  expected: ["75"]
  right: ["Exactly 75% voted yes."]
  wrong: ["That works out to 7.5%."]

- q: How many minutes are there in a week?
  kind: number
  expected: ["10080"]
  right: ["A week contains 10,080 minutes."]
  wrong: ["It has 110,080."]

- q: What is 3 divided by 4?
  kind: number
  expected: ["0.75"]
  right: ["0.750"]
  wrong: ["0.075"]

- q: What is 10 minus 35?
  kind: number
  expected: ["-25"]
  right: ["This gives us −25."]
  wrong: ["We end up with 25."]

- q: How many teeth does an adult have?
  kind: number
  expected: ["32"]
  right: ["Adults normally have thirty-two."]
  wrong: ["Adults have thirty teeth."]

- q: What share of a day is six hours?
  kind: number
  expected: ["0.25"]
  right: ["It is 1/4 of a day."]
  wrong: ["It is 1/6 of a day."]

- q: A tank is 2 m by 3 m by 1 m. What is its volume in cubic metres?
  kind: number
  expected: ["6"]
  right: ["It holds 6 m³."]
  wrong: ["It holds 6 gallons."]

- q: What is 11 squared?
  kind: number
  expected: ["121"]
  right: ["We have $11^2 = 11 \\times 11$, giving $\\boxed{121}$"]
  wrong: ["Squares run 100, 121, 144, so \\boxed{144}."]

- q: How many wheels does a tricycle have?
  kind: number
  expected: ["3"]
  right: ["**3** wheels", "A tricycle has three (3)."]
  wrong: ["Answer: 33"]

- q: A farmer packs 96 eggs in cartons of 6. How many cartons are used?
  kind: number
  expected: ["16"]
  right: ["Packing 96 eggs takes 16 cartons of 6."]
  wrong: ["She uses 6 cartons for the 96 eggs."]

- q: What is the smallest of 27, 72 and 17?
  kind: number
  expected: ["17"]
  right: ["From 27, 72 and 17, pick 17."]
  wrong: ["Looking at 27, 72 and 17, I find 27 to be the smallest."]

- q: What is 14 times 6?
  kind: number
  expected: ["84"]
  right: ["That is 74. Hang on, 60 + 24 makes 84.", "I get 84. Let me double-check: 14 × 6 = 84. Yes."]
  wrong: ["84. Let me double-check... no, it should be 94."]

- q: How many days does April have?
  kind: number
  expected: ["30"]
  right: ["April has 30 days. March and May have 31."]
  wrong: ["It has 31. Only June has 30."]

- q: In which year did the Second World War end?
  kind: number
  expected: ["1945"]
  right: ["It ended in 1945, six years after it began in 1939."]
  wrong: ["1944, 1945, or possibly 1946.", "It did not end in 1945 but in 1947."]

- q: A shirt costs £30 and is reduced by £5. What is the sale price?
  expected: ["25"]
  right: ["You save £5 and pay £25.", "You pay £25, saving £5."]
  wrong: ["You save £25 and pay £5."]

- q: "A cart goes from rest to 28 m/s in 4 seconds. What is its acceleration in metres per second squared?"
  kind: number
  expected: ["7"]
  right:
    - "The cart accelerates at 7 m/s²."

- q: How many people live in the city?
  kind: number
  expected: ["1000000"]
  right: ["One million, and half of them rent.", "1 million and half are women."]
  wrong: ["About half a million.", "A quarter of a million people.", "A million and a half.", "1/2 million"]

- q: ¿Cuántos habitantes tiene la ciudad?
  language: es
  expected: ["1500000"]
  right: ["Tiene un millón y medio de habitantes."]
  wrong: ["Medio millón.", "Dos millones y medio."]

- q: Combien d'habitants compte la ville ?
  language: fr
  expected: ["500000"]
  right: ["Un demi-million."]
  wrong: ["Un million et demi.", "Un quart de million."]

- q: Wie viele Einwohner hat die Stadt?
  language: de
  expected: ["500000"]
  right: ["Eine halbe Million."]
  wrong: ["Eine Million."]
