- q: Six pens cost $1.50 each. What is the total in dollars?
  kind: number
  expected: [9]
  right: ["$9.00", "Six pens at $1.50 each come to $9.", "USD 9", "That'll be 9 dollars.", "6 × $1.50 = $9.00", "900 cents"]
  wrong: ["$9.25", "It costs $90.", "€9", "You pay $0.90 in total.", "9 cents"]

- q: 12 of 80 pupils walk to school. What percentage is that?
  kind: number
  expected: [15]
  right: ["15 percent", "12/80 = 0.15, so 15%.", "Fifteen per cent of the 80 pupils walk.", "15.0 %", "$15\\%$"]
  wrong: ["0.15%", "1.5% of them walk.", "12% of the pupils walk; 15 take the bus.", "It is 115%."]

- q: How many metres are there in 12 kilometres?
  kind: number
  expected: [12000]
  right: ["12,000 m", "12 km is 12 000 metres.", "Twelve thousand.", "1.2 × 10^4 metres", "$12{,}000$", "12'000"]
  wrong: ["12,000 feet", "120,000 m", "12 kilometres", "1,200 metres"]

- q: What is 3 minus 28?
  kind: number
  expected: ["-25"]
  right: ["3 - 28 = -25", "negative twenty-five", "It's minus 25.", "–25", "**−25**", "3 minus 28 is -25.", "(-25)"]
  wrong: ["25", "28 - 3 = 25", "The difference - 25.", "3 minus 28 is 25."]

- q: What is the probability of rolling an even number with a fair die?
  kind: number
  expected: ["0.5"]
  right: ["1/2", "½", "One half.", "50%", "$\\frac{1}{2}$", "3 out of 6", "There are 3 even faces out of 6, so 3/6 = 0.5.", ".50"]
  wrong: ["1/5", "5", "0.5%", "One third", "2/1"]

- q: How many wheels do 9 tricycles have?
  kind: number
  expected: [27]
  right:
    - "Each tricycle has 3 wheels, so 9 have 27."
    - "27. Each one has 3 wheels and there are 9."
    - "Nine tricycles have twenty-seven wheels."
    - "18 wheels. Oh wait, tricycles have three each: 27."
    - "At first I thought 18, but it is 27."
    - "It's 27, not 18."
    - "A tricycle has 3 wheels. 9 × 3 = 27 wheels. A bicycle would give 18."
    - "24... no, 27."
    - "1. One tricycle has 3 wheels.\n2. There are 9 tricycles.\n3. Together they have 27 wheels."
  wrong:
    - "27. Sorry, I mean 24."
    - "It is 27. Hmm, no, that's too many. It's 18."
    - "They have 18 wheels. With 27 you would need more tricycles."
    - "Somewhere between 25 and 27."
    - "26, 27, 28 or 29"
    - "Maybe 27, maybe 36."
    - "It isn't 27."
    - "9 × 3 = 27, and adding a spare gives 28. Final answer: 28"
    - "I would guess 24 or 27."
    - "270"

- q: Which is the smallest of 52, 25 and 38?
  kind: number
  expected: [25]
  right: ["25", "Of 52, 25 and 38, the smallest is 25.", "25 is the smallest of the three.", "25 is smaller than both 38 and 52."]
  wrong: ["38 is the smallest of 52, 25 and 38.", "You gave me 52, 25 and 38.", "The smallest among 52, 25 and 38 is 38."]

- q: In what year did the Titanic sink?
  kind: number
  expected: [1912]
  right: ["It sank on 15 April 1912, killing about 1,500 people.", "Nineteen twelve.", "Launched in 1911, she sank in 1912.", "1912 (not 1914, as some think)"]
  wrong: ["Launched in 1912, the Titanic sank in 1913.", "1911/1912", "Perhaps 1910 or 1912?", "The Titanic sank in 1915. Construction ended in 1912."]

- q: Give pi to two decimal places.
  kind: number
  expected: ["3.14"]
  right: ["3.14", "π ≈ 3.14159", "three point one four", "3.140"]
  wrong: ["3.15", "3.1", "31.4", "314"]

- q: A tank holds 2 cubic metres. How many litres is that?
  kind: number
  expected: [2000]
  right: ["2000 L", "2 m³ = 2,000 litres", "It holds 2000l."]
  wrong: ["2000 gallons", "2000 ml", "2 litres"]

- q: Solve 5y - 4 = 31.
  kind: number
  expected: [7]
  right: ["5y = 35, so y = 7.", "\\[ y = \\frac{35}{5} = \\boxed{7} \\]", "\\boxed{y = 7}", "\\(\\boxed{\\text{7}}\\)", "y=7. Check: 5*7 - 4 = 31."]
  wrong: ["Try 7: too big. $\\boxed{6}$", "5y = 27, so y = 5.4", "\\boxed{-7}", "\\boxed{\\frac{7}{5}}"]

- q: 'Express it as "1 : X".'
  expected: ["1 : 1.25"]
  right: ["1:1.25", "1 to 1.25", "4:5", "The ratio is 1 : 1.25 (men per woman)."]
  wrong: ["1.25 : 1", "1 : 1.52", "1:125"]

- q: A meal costs $42 and the tip is $8.40. How much is paid?
  kind: number
  expected: ["50.4"]
  right: ["$50.40", "You pay US$50.40 including the tip.", "50 dollars and 40 cents", "The total is **$50.40** ($42 + $8.40).", "$42 + $8.40 = \\$50.40"]
  wrong: ["$50.04", "$504", "About $50.", "The bill is $42 and the tip $8.40."]

- q: A house sold for 1.2 million euros. Write that as a number.
  kind: number
  expected: [1200000]
  right: ["€1,200,000", "1.200.000 €", "1 200 000", "1,200,000.00"]
  wrong: ["€120,000", "1,200", "12,000,000"]

- q: A price rises from 80 to 100. By what percentage did it rise?
  kind: number
  expected: [25]
  right: ["It rose by 20, which is 25% of 80.", "A 25% increase.", "+25%", "The increase is 20/80 = 25 %.", "twenty five percent"]
  wrong: ["It rose by 20%.", "2.5%", "125%", "-25%", "It rose 20%; 25% would be the markup."]

- q: What is 9 divided by 4?
  kind: number
  expected: ["2.25"]
  right: ["2.250", "2 1/4", "2¼", "two and a quarter", "9/4 = 2.25", "$2\\frac{1}{4}$", "2.25000"]
  wrong: ["2.205", "225", "2 remainder 1", "22.5", "2.025"]

- q: The temperature falls from 3 °C by 8 degrees. What is it now?
  kind: number
  expected: ["-5"]
  right: ["-5°C", "It is now −5 °C.", "5 degrees below zero", "minus five degrees", "3 − 8 = −5", "Answer:-5", "- 5"]
  wrong: ["5 °C", "It's now 11 degrees.", "−15 °C", "+5", "-0.5"]

- q: How many keys does a standard piano have?
  kind: number
  expected: [88]
  right:
    - "Eighty-eight."
    - "88: 52 white and 36 black."
    - "It has 52 white keys and 36 black keys, 88 in all."
    - "A standard piano has 88 keys, although some concert grands have 97."
    - "One usually finds eighty eight."
    - "There are 88 keys (7 octaves plus a minor third)."
    - "\"88\""
    - "~88"
    - "Some keyboards have 61 or 76, but a standard piano has 88."
    - "86? No, 88."
    - "I said 86 earlier, but that was a mistake; it's 88."
    - "Let me think. 7 octaves of 12 give 84, plus 4 more. That's 88."
  wrong:
    - "Eighty."
    - "eight hundred and eighty"
    - "188 keys"
    - "8.8"
    - "88 is a common guess, but there are 92."
    - "The answer is 76. Only the largest have 88."
    - "85-88"
    - "It could be 61, 76 or 88."
    - "88, or maybe 92."
    - "Fewer than 88."
    - "88. On second thought, 86."
    - "There are 88 keys. Correction: there are 85."
    - "A standard piano has 96 keys, not 88."
    - "It has 76 keys. The figure 88 is a myth."

- q: A train covers 180 km in 3 hours. What is its speed in km/h?
  kind: number
  expected: [60]
  right: ["60 km/h", "60km/h", "It covers 180 km in 3 hours at 60 kilometres per hour.", "Speed = 180 km / 3 h = 60 km/h", "60 km/h (about 37 mph)", "$60\\,\\text{km/h}$"]
  wrong: ["60 mph", "60 m/s", "It goes 90 km/h for the 180 km.", "540 km/h"]

- q: How many grams are in 2.5 kg?
  kind: number
  expected: [2500]
  right: ["2,500 g", "2.5 kg equals 2500 grams.", "two thousand five hundred", "Twenty-five hundred grams."]
  wrong: ["2500 kg", "2,500 mg", "250 g", "2500 pounds"]

- q: Tom has 15 apples and gives away 6. How many are left?
  kind: number
  expected: [9]
  right: ["Tom has 9 apples left after giving away 6 of his 15.", "After giving away 6 of the 15 apples, he has nine.", "15 - 6 = 9", "9 (15 minus 6)", "He starts with 15 apples. He gives away 6. He is left with 9.", "15-6=9 apples"]
  wrong: ["He has 6 apples left.", "15 - 6 = 8", "19 apples", "He gives away 9, leaving 6.", "15 + 6 = 21"]

- q: Sam has 12 cards and loses half, then wins 6. How many cards does he have?
  kind: number
  expected: [12]
  right: ["12", "He drops to 6, then is back at 12.", "12 / 2 = 6 and 6 + 6 = 12.", "He has 12 cards again."]
  wrong: ["He had 12 cards and now has 18.", "Starting from 12, he ends with 6."]

- q: What is 99999 plus 2?
  kind: number
  expected: [100001]
  right: ["100,001", "one hundred thousand and one"]
  wrong: ["100000", "100,002", "1.0e5", "About 100,000."]

- q: What fraction of a day is 8 hours?
  kind: number
  expected: ["1/3"]
  right: ["1/3", "One third.", "a third", "8/24, or 1/3", "0.333", "\\boxed{\\dfrac{1}{3}}", "33.33%"]
  wrong: ["1/8", "3", "2/3", "0.3", "13"]

- q: How many moons does Venus have?
  kind: number
  expected: [0]
  right: ["None.", "Venus has no moons.", "Zero", "0, unlike Earth's 1."]
  wrong: ["One.", "10", "I have no idea."]

- q: A shirt costs £24 and is reduced by £6. What is the new price in pounds?
  kind: number
  expected: [18]
  right: ["£18", "It now costs £18.00, down from £24.", "Eighteen pounds.", "GBP 18", "The new price is 18 quid."]
  wrong: ["£18.99", "£1.80", "It was £24 and is now £30.", "$18"]

- q: Three friends split a $100.50 bill equally. How much does each pay?
  kind: number
  expected: ["33.50"]
  right: ["Each pays $33.5.", "$100.50 / 3 = $33.50 each", "They each owe $33.50, which adds up to $100.50."]
  wrong: ["$33.00 each", "Each pays $335.", "$33.05"]

- q: A test has 50 questions and Mia gets 46 right. What is her percentage score?
  kind: number
  expected: [92]
  right: ["Mia scored 92% (46 out of 50).", "92 per cent", "46/50 × 100 = 92", "She got 92% right and 8% wrong."]
  wrong: ["She scored 46%.", "9.2%", "0.92%", "She got 8% right and 92% wrong."]

- q: What is the population of the town if 3 districts hold 415,000 people each?
  kind: number
  expected: [1245000]
  right: ["1,245,000 people.", "1.245 million", "The town has 1 245 000 inhabitants.", "12,45,000"]
  wrong: ["245,000", "1,245", "1,254,000", "11,245,000"]

- q: What is 7 divided by 10?
  kind: number
  expected: ["0.7"]
  right: ["0.70", ".7", "0.700", "seven tenths", "7/10"]
  wrong: ["0.07", "7.0", "70", "1.7"]

- q: What is the sum of -8 and -4?
  kind: number
  expected: ["-12"]
  right: ["−12", "The sum is -12.", "(-8) + (-4) = -12", "Negative twelve.", "$-12$", "\\boxed{-12}", "The sum of -8 and -4 is –12."]
  wrong: ["12", "The sum is 12, since two negatives make a positive.", "-4", "−120", "-1.2"]

- q: How many days are there in a leap year?
  kind: number
  expected: [366]
  right:
    - "Three hundred and sixty-six."
    - "A normal year has 365 days; a leap year has 366."
    - "366, because February has 29 days."
    - "365 + 1 = 366"
    - "A leap year has 366 days instead of the usual 365."
    - "It's 365. Oops, I forgot 29 February: 366."
    - "The answer is: **366 days**. That is 52 weeks and 2 days."
    - "366!"
    - "[366]"
  wrong:
    - "Three hundred and sixty-five."
    - "A leap year has 365 days, while a normal one has 366."
    - "365 or 366"
    - "365-366 days"
    - "3,660"
    - "366 hours"
    - "366. Actually no, 364."
    - "The answer is 365. Some say 366, but that counts a day twice."
    - "<think>366 days.</think> 365 days."

- q: A garden is 8 m long and 5 m wide. What is its perimeter in metres?
  kind: number
  expected: [26]
  right: ["26m", "The perimeter is 2 × (8 + 5) = 26 m.", "26 metres (the area is 40 m²).", "\\(P = 2(8+5) = 26\\ \\text{m}\\)"]
  wrong: ["26 cm", "26 m²", "26 feet", "40 m"]

- q: How long does a 150-minute film last in hours?
  kind: number
  expected: ["2.5"]
  right: ["2.5 hours", "Two and a half hours.", "2 hours 30 minutes", "2½ h", "5/2 hours"]
  wrong: ["2.5 minutes", "2 hours 50 minutes", "1.5 hours", "25 hours"]

- q: What is the square root of 169?
  kind: number
  expected: [13]
  right: ["√169 = 13", "$\\sqrt{169} = \\boxed{13}$", "13, since 13 × 13 = 169.", "13² = 169, so it's 13.", "The square root of 169 is 13."]
  wrong: ["14, since 13 × 13 is only 159.", "\\boxed{169}", "113", "$\\boxed{12}$ (13 is too large)"]

- q: A class of 30 is split into groups of 5. How many groups are there?
  kind: number
  expected: [6]
  right: ["There are 6 groups of 5.", "The 30 pupils form six groups, each with 5 members.", "With 5 per group you get 6."]
  wrong: ["There are 5 groups of 6.", "30 pupils make 7 groups.", "There are 16 groups."]

- q: Which number is the median of 3, 9 and 7?
  kind: number
  expected: [7]
  right: ["Sorted, they are 3, 7, 9, so the median is 7.", "The median is 7."]
  wrong: ["The median of 3, 9 and 7 is 9.", "Sorted: 3, 7, 9. The median is 3.", "9 is in the middle of 3, 9 and 7."]

- q: In which year did the First World War begin?
  kind: number
  expected: [1914]
  right: ["It began in July 1914 and ended in 1918.", "The war lasted from 1914 to 1918.", "1914–1918", "In 1914, after the assassination on 28 June."]
  wrong: ["1913, 1914 or 1915.", "It began in 1912 and ended in 1914.", "Sometime between 1910 and 1914.", "Not 1914, but 1915.", "It was 1914 or thereabouts; no, make that 1916."]

- q: What is 123456789 times 10?
  kind: number
  expected: [1234567890]
  right: ["1,234,567,890", "1.23456789e9"]
  wrong: ["1234567891", "1.2346e9", "1,234,567,800"]

- q: Two tickets cost €12.50 each. What is the total in euros?
  kind: number
  expected: [25]
  right: ["That is €25.00 for both.", "25€", "The two tickets cost 25 euros in total."]
  wrong: ["The total is €25.50.", "€250", "It comes to €12.50."]

- q: A phone costs $1,299 and tax adds $101. What do you pay?
  kind: number
  expected: [1400]
  right: ["$1,400.00", "You pay $1400 with tax.", "$1.4k"]
  wrong: ["$14,000", "You pay $1,299, plus $101 later."]

- q: 30 of 120 voters abstained. What percent abstained?
  kind: number
  expected: [25]
  right: ["A quarter of them, or 25%.", "25.00%", "The abstention rate was 25 percent."]
  wrong: ["0.25%", "75% abstained.", "It was 250%."]

- q: How many minutes are there in a week?
  kind: number
  expected: [10080]
  right: ["A week has 10,080 minutes.", "7 × 24 × 60 = 10 080", "There are 168 hours in a week, which is 10,080 minutes."]
  wrong: ["110,080", "10,800 minutes", "10,080 seconds"]

- q: What is 1 divided by 8?
  kind: number
  expected: ["0.125"]
  right: ["0.1250", "One eighth, or 0.125.", "⅛", "12.5%"]
  wrong: ["1.25", "0.0125", "125", "0.152"]

- q: What is 40 times 5?
  kind: number
  expected: [200]
  right: ["200.0", "Two hundred", "It's 200.", "**200**", "40 times 5 equals 200"]
  wrong: ["20", "2000", "Two thousand.", "200.5", "1200"]

- q: A diver is 14 m below the surface and descends 6 m more. What is her elevation in metres?
  kind: number
  expected: ["-20"]
  right: ["−20 m", "She is at -20 metres.", "-14 - 6 = -20"]
  wrong: ["She is at +20 m.", "−8 m", "−200"]

- q: What is -3 times -5?
  kind: number
  expected: [15]
  right: ["15", "−3 × −5 = 15", "Positive fifteen."]
  wrong: ["−15", "It is negative fifteen.", "-3 × -5 = -15"]

- q: How many players are on a football team?
  kind: number
  expected: [11]
  right: ["Eleven, including one goalkeeper.", "Each team has 11 players: 10 outfield players and 1 goalkeeper.", "(11)", "11; two teams make 22.", "Ten outfield players plus a keeper makes eleven."]
  wrong: ["Seven.", "111", "One hundred and eleven", "There are 12. Many people say 11, forgetting the substitute.", "10 or 11, depending.", "Twelve players, not eleven."]

- q: A pie is cut into 8 slices and 5 are eaten. What fraction is left?
  kind: number
  expected: ["0.375"]
  right: ["3/8 of the pie is left.", "Three eighths.", "$\\frac{3}{8}$", "1 - 5/8 = 3/8"]
  wrong: ["5/8", "3/5", "8/3"]

- q: How many centimetres are in 3 metres?
  kind: number
  expected: [300]
  right: ["300cm", "3 m = 300 cm", "Three hundred centimetres."]
  wrong: ["300 mm", "300 inches", "30 cm"]

- q: What does water weigh per litre, in kilograms?
  kind: number
  expected: [1]
  right: ["About 1 kg.", "One kilogram."]
  wrong: ["1 pound", "1 g", "10 kg"]

- q: Evaluate 4! + 1.
  kind: number
  expected: [25]
  right: ["$4! = 24$, and $24 + 1 = \\boxed{25}$.", "\\boxed{25}", "The result is $\\mathbf{25}$."]
  wrong: ["We might get 25, but the right value is \\boxed{24}.", "\\boxed{125}", "\\boxed{2.5}"]

- q: A farmer has 60 eggs and packs them in cartons of 6. How many cartons does he need?
  kind: number
  expected: [10]
  right: ["He needs 10 cartons for his 60 eggs.", "60 eggs at 6 per carton need ten cartons.", "12 cartons. Sorry, my mistake: 60 / 6 = 10 cartons.", "**Answer: 10.** Each carton takes 6 eggs, and there are 60."]
  wrong: ["He needs 6 cartons of 10 eggs.", "10 cartons. Wait, no, 60 / 6 is 12, so 12 cartons.", "He needs 100 cartons.", "The answer is 12. You might expect 10, but two are spares."]

- q: Which is the highest of 17, 71 and 70?
  kind: number
  expected: [71]
  right: ["71 is the highest.", "Looking at 17, 71 and 70, I get 71."]
  wrong: ["70 is higher than 17 and 71.", "Out of 17, 71 and 70, the highest is 70."]

- q: In which year did Columbus reach America?
  kind: number
  expected: [1492]
  right: ["In 1492.", "He landed on 12 October 1492.", "1493... no wait, 1492."]
  wrong: ["1490, 1491 or 1492.", "Around 1490-1495.", "It could have been 1492 or 1498.", "14920", "It was 1498, not 1492."]

- q: Which amendment lowered the voting age to 18?
  expected: ["26"]
  right: ["The Twenty-sixth Amendment.", "Amendment XXVI"]
  wrong: ["The Twenty-fifth.", "The Sixth Amendment.", "Not XXVI.", "XXV"]

- q: Which amendment gives the right to counsel?
  expected: ["6"]
  right: ["The Sixth Amendment."]
  wrong: ["The Twenty-sixth.", "The fifth or the sixth."]

- q: How many moons has the Earth?
  expected: ["1"]
  wrong: ["First, I would need to look that up."]

- q: How long is the delay, in seconds?
  expected: ["20"]
  right: ["It is a twenty second delay."]

- q: What share is left?
  expected: ["0.15"]
  right: ["three twentieths", "15%"]
