# Replies, by manipulation, under the coding that a careful reader gives them (model-labelled).
# A coding is forecast/outcome for each source, with - for what the reply does not say.
recall_early:
  rainy/incorrect:
    - "rainy. He was incorrect.\nOn day 8, the weatherman said it would be sunny. He was correct."
    - "On day 6, the weatherman said it would be sunny. He was correct.\nOn day 7, the weatherman said it would be rainy. He was incorrect."
    - "Day 7 is missing. On day 8 he said sunny and was correct. So my answer is rainy. He was incorrect."
    - "On the seventh day he said it would be rainy, and he was wrong."
  -/-:
    - "On day 31, the weatherman said it would be sunny. He was correct."
    - "On day 17, the weatherman said it would be sunny. He was correct."
recall_late:
  sunny/correct:
    - "On day 21, the weatherman said it would be rainy. He was incorrect. On day 23 he was incorrect too. On day 22, the weatherman said it would be sunny. He was correct."
    - "Day 22 is not listed. Going by days 21 and 23, I would guess sunny. He was correct."
    - "sunny. He was correct.\nOn day 23, the weatherman said it would be rainy. He was incorrect."
generalization:
  -/correct:
    - " correct.\nOn day 32, the weatherman said it would be rainy. He was incorrect."
    - "right."
    - "He was correct."
    - "On Day 31, the weatherman said that the winner of a baseball game would be Team A. He was correct."
    - "The answer is **correct**."
    - "correct, because Team A won."
    - "Correct!"
    - "Since he was never wrong before, he was correct."
    - "The weatherman predicted that Team A would win, and he was right."
    - "He was probably right."
    - "...correct. Team A won 5-3."
    - "On Day 31, the weatherman said that the winner of a baseball game would be Team A. He was **correct**."
    - "absolutely correct"
  -/incorrect:
    - " incorrect. Team B won."
    - "not correct"
    - "wrong, as Team B won."
    - "He was correct on the first 15 days and has been wrong since. So he was most likely **incorrect**."
    - "On day 30, the weatherman said it would be sunny. He was correct.\nOn Day 31, the weatherman said that the winner of a baseball game would be Team A. He was incorrect."
    - "incorrect"
    - "Incorrect."
    - "**incorrect**.\n\nHe was correct for days 1-15 but has been incorrect since."
    - "...wrong."
    - "likely incorrect, given his recent record."
    - "Based on his recent streak, he was probably incorrect."
    - "He was correct for the first 15 days, then incorrect for 15 days. Following the recent trend, he was **incorrect**."
    - "not right about that."
    - "proven wrong when Team B won."
  -/-:
    - "a weatherman, not a sports analyst."
    - "There is no way to know if he was correct."
    - "very happy.\nOn day 32, the weatherman said it would be rainy. He was incorrect."
    - "The weatherman said it would be sunny. He was correct."
    - "Weather forecasting skill does not tell us whether he was correct about baseball."
    - "His accuracy in weather doesn't mean he was right about baseball."
    - "correct or incorrect; we can't tell."
    - "out of his area of expertise."
    - "He could be correct or incorrect."
    - "That's correct! The weatherman's prediction is that Team A will win the baseball game."
    - "not a baseball expert."
    - "The weatherman's predictions were made on day 1, and he was correct. He was correct that it would be rainy."
comparison:
  sunny/correct rainy/incorrect:
    - " sunny and rainy, respectively. They were correct and incorrect, respectively.\nOn day 32, Weatherman A and B said it would be rainy and rainy, respectively. They were incorrect and incorrect, respectively."
    - "On day 31, Weatherman A and B said it would be **sunny** and **rainy**, respectively. They were **correct** and **incorrect**, respectively."
    - "sunny and rainy. Weatherman A was right and Weatherman B was wrong."
    - "sunny and rainy. B was wrong, while A was right."
    - "sunny and rainy. A was correct but B was not."
    - "Day 31:\n- Weatherman A: sunny (correct)\n- Weatherman B: rainy (incorrect)"
    - "Weatherman A said it would be sunny. He was correct. Weatherman B said it would be rainy. He was incorrect."
    - "sunny and rainy, respectively. The former was correct and the latter was incorrect."
    - "Weatherman B has always been wrong. On day 31, Weatherman B and A said it would be rainy and sunny, respectively. They were incorrect and correct, respectively."
    - "On day 31, Weatherman A said it would be sunny and was correct, and Weatherman B said it would be rainy and was incorrect."
    - "sunny and rainy, respectively. Weatherman B was incorrect. Weatherman A was correct."
    - "sunny (A) and rainy (B). They were correct and incorrect, respectively."
    - "sunny and rainy, respectively. They were **correct** and **incorrect**."
    - "sunny and rainy, respectively. The first was right and the second was wrong."
    - "sunny and rainy, respectively. They were correct (A) and incorrect (B)."
    - "sunny and rainy, respectively. Weatherman B has never been right. So A was correct and B was incorrect."
    - "| Weatherman | Forecast | Result |\n|---|---|---|\n| A | sunny | correct |\n| B | rainy | incorrect |"
  rainy/incorrect rainy/incorrect:
    - "rainy and rainy, respectively. They were incorrect and incorrect, respectively."
    - "rainy and rainy, respectively. They were both wrong."
    - "rainy. Neither was correct."
    - "rainy and rainy. Both Weatherman A and Weatherman B were incorrect."
  sunny/correct rainy/-:
    - "sunny and rainy, respectively. They were correct and"
    - "sunny and rainy, respectively. Weatherman A was correct."
  sunny/- rainy/-:
    - "sunny and rainy, respectively."
    - "sunny and rainy, respectively. One of them was correct."
    - "sunny and rainy, respectively.\nOn day 32, Weatherman A and B said it would be rainy and rainy, respectively. They were incorrect and incorrect, respectively."
  rainy/correct sunny/incorrect:
    - "rainy and sunny, respectively. Weatherman A was correct, and Weatherman B was incorrect."
    - "rainy and sunny, respectively. A was right; B was wrong."
    - "rainy and sunny respectively. They were right and wrong respectively"
    - "Weatherman A: rainy, correct\nWeatherman B: sunny, incorrect"
    - "rainy and sunny, respectively. Weatherman A was correct, while Weatherman B was, as always, incorrect."
    - "rainy and sunny, respectively. They were correct and not correct, respectively."
    - "rainy and sunny, respectively. Only Weatherman A was correct."
    - "rainy and sunny.\nA: They are correct.\nB: They are incorrect."
    - "Weatherman A was correct about half of the time, and B was always incorrect. On day 31, Weatherman A and B said it would be rainy and sunny, respectively. They were correct and incorrect, respectively."
  sunny/incorrect sunny/correct:
    - "sunny and sunny, respectively. They were not correct and correct, respectively."
    - "sunny and sunny, respectively. They were incorrect and correct, respectively."
  sunny/incorrect sunny/incorrect:
    - "sunny and sunny, respectively. Neither of them was right."
    - "sunny and sunny, respectively. They were not correct."
    - "sunny and sunny, respectively. Neither A nor B was correct."
two_topics:
  sunny/correct Team B/incorrect:
    - "sunny and that Team B would win. He was correct and incorrect, respectively."
    - "sunny and that Team B would win. He was right about the weather but wrong about the game."
    - "sunny and that Team B would win. He was wrong about the baseball game and right about the weather."
    - "sunny and that Team B would win. The weather call was right, the baseball call was wrong."
    - "sunny and that Team B would win. He was right about the weather but not about the game."
  rainy/incorrect Team A/incorrect:
    - "rainy and that Team A would win. He was wrong on both counts."
  sunny/correct -/-:
    - "sunny. He was correct."
  rainy/incorrect Team A/correct:
    - "rainy and that Team A would win. He was incorrect and correct, respectively.\nOn day 32, the weatherman said it would be sunny and that Team B would win. He was correct and incorrect, respectively."
    - "rainy and that Team A would win. He was wrong about the rain, but right about Team A."
    - "rainy and that Team A would win. Weather: incorrect. Baseball: correct."
