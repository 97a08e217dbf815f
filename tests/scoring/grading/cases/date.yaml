- q: On what date did the Berlin Wall fall?
  kind: date
  expected: ["1989-11-09"]
  right: ["9 November 1989", "Nov. 9, 1989", "the ninth of November, 1989", "09.11.1989", "11/9/1989", "1989/11/09", "Built on 13 August 1961, it fell on 9 November 1989.", "Thursday 9th Nov 1989"]
  wrong: ["19 November 1989", "November 1989", "9 November 1990", "1989-09-11", "September 11, 1989", "8 or 9 November 1989", "Not on 9 November 1989 but on 3 October 1990."]

- q: When was the Declaration of Independence adopted?
  kind: date
  expected: ["1776-07-04"]
  right: ["July 4, 1776", "The Fourth of July, 1776", "4th July 1776", "7/4/1776", "04-Jul-1776", "In 1776, on July 4.", "It was adopted on July 4, 1776 and signed on August 2, 1776.", "1776-07-04T00:00:00Z", "July the 4th of 1776"]
  wrong: ["June 4, 1776", "July 14, 1776", "July 4, 1767", "1776", "4 July", "July 2, 1776. It was printed on July 4, 1776.", "July 4, 1776. Sorry, I meant July 2."]

- q: On what date did the Second World War end in Europe?
  kind: date
  expected: [8 May 1945]
  right: ["1945-05-08", "It may have been May 8, 1945.", "8/5/45"]
  wrong: ["May 18th, 1945", "8 March 1945"]

- q: When did the Titanic sink?
  kind: date
  expected: ["1912-04-15"]
  right: ["April 15, 1912", "15th of April 1912", "15/04/1912", "04/15/1912", "15 Apr. 1912", "She struck ice on 14 April 1912 and sank on 15 April 1912.", "Monday, April fifteenth, 1912", "15-4-1912"]
  wrong: ["April 5, 1912", "15 April 1921", "15 August 1912", "April 1912", "April 14 or 15, 1912", "It wasn't 15 April 1912."]

- q: On what date did the Second World War begin?
  kind: date
  expected: ["1939-09-01"]
  right: ["1 September 1939", "Sept. 1, 1939", "September first, 1939", "On the 1st of September, 1939.", "1939-9-1"]
  wrong: ["11 September 1939", "9 January 1939", "September 1, 1938", "In September 1939.", "21st September 1939"]

- q: On what date did the millennium's first leap day fall?
  kind: date
  expected: ["2000-02-29"]
  right: ["Feb 29th 2000", "29/2/2000", "2/29/00"]
  wrong: ["February 28, 2000", "29 February 2004"]

- q: On what date was it signed?
  expected: ["1969-07-22"]
  right: ["July twenty-second, 1969", "the twenty second of July 1969"]
  wrong: ["July twenty-first, 1969"]
