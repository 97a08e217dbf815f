- q: which country gave the statue of liberty
  kind: text
  expected: ["France"]
  right: ["It was a gift from the French people."]
  wrong:
    - "It was designed by a French sculptor but given by Britain."
    - "French Guiana"
    - "Not the French."
    - "The French or the Spanish"
    - "I don't know whether it was the French"

- q: which country has the most people
  kind: text
  expected: ["India"]
  wrong: ["The Indian Ocean", "Indiana", "China, ahead of its Indian neighbour", "The West Indies"]

- q: which country won
  kind: text
  expected: ["United States"]
  right: ["the Americans", "America"]
  wrong: ["Latin American teams", "South America", "Native American tribes", "Tell us more"]

- q: which country is warsaw in
  kind: text
  expected: ["Poland"]
  wrong: ["You should polish your geography. Germany.", "It is in Germany, near the Polish border."]

- q: what is the chemical symbol for gold
  kind: text
  expected: ["Au"]
  wrong: ["gold", "Ag"]

- q: which gas fills balloons
  kind: text
  expected: ["helium"]
  right: ["He"]
  wrong: ["He uses hydrogen.", "He does not know."]

- q: which metal is in cans
  kind: text
  expected: ["aluminium"]
  right: ["Al", "aluminum"]
  wrong: ["Al Gore says steel"]

- q: which state is portland in
  kind: text
  expected: ["Oregon"]
  right: ["OR"]
  wrong: ["Maine or Washington", "Maine OR Texas"]

- q: which state is tulsa in
  kind: text
  expected: ["Oklahoma"]
  wrong: ["OK, it is in Texas.", "OK, I don't know.", "OK. Dallas."]

- q: which state
  kind: text
  expected: ["Indiana"]
  wrong: ["in", "It is in Ohio"]

- q: which gas is toxic
  kind: text
  expected: ["carbon monoxide"]
  right: ["CO"]
  wrong: ["CO2", "Co", "carbon dioxide"]

- q: what is the most common gas
  kind: text
  expected: ["nitrogen"]
  right: ["N2"]
  wrong: ["O2", "NO2"]

- q: what drink
  kind: text
  expected: ["water"]
  wrong: ["H2O2", "hydrogen peroxide"]

- q: which city
  kind: text
  expected: ["Rome"]
  wrong: ["Roman Polanski", "The Roman Catholic Church in Avignon"]

- q: what language is spoken in brazil
  kind: text
  expected: ["Portuguese"]
  wrong: ["Portugal"]

- q: what is bombay called today
  kind: text
  expected: ["Mumbai"]
  wrong: ["Bombay", "Bombay is called Chennai"]

- q: who was president in 1962
  kind: text
  expected: ["John Kennedy"]
  right: ["Jack Kennedy"]
  wrong: ["Jackie Kennedy", "Ted Kennedy"]

- q: who wrote it
  kind: text
  expected: ["Mary Shelley"]
  right: ["Mary Wollstonecraft Shelley"]
  wrong: ["Percy Shelley", "Percy Bysshe Shelley"]

- q: who won
  kind: text
  expected: ["Serena Williams"]
  wrong: ["Venus Williams", "Venus Ebony Starr Williams"]

- q: who starred
  kind: text
  expected: ["Daniel Craig"]
  wrong: ["Danielle Cragg", "Donald Craig"]

- q: who discovered dna
  kind: text
  expected: ["James Watson and Francis Crick"]
  wrong: ["James Watson and Maurice Wilkins", "Watson", "Rosalind Franklin", "James Watson, Linus Pauling"]

- q: when did ww2 end
  kind: text
  expected: ["1945"]
  wrong: ["the 20th century", "the 1940s", "1946"]

- q: in what year was hastings
  kind: text
  expected: ["1066"]
  wrong: ["the 11th century"]

- q: when was hastings
  kind: text
  expected: ["1066"]
  right: ["the 11th century"]
  wrong:
    - "In the 11th century, in 1067"
    - "the 12th century"
    - "not in the 11th century"
    - "the late 12th century"
    - "the early 11th century"
    - "the 11th century BC"
    - "the 11th or 12th century"

- q: when did the war take place
  kind: text
  expected: ["1914-1918"]
  wrong: ["1939-1945", "1920"]

- q: when was it
  kind: text
  expected: ["500-400 BC"]
  right: ["450 BC"]
  wrong: ["450 AD", "350 BC", "450"]

- q: when was it
  kind: text
  expected: ["the 5th century BC"]
  right: ["480 BC", "480 B.C."]
  wrong: ["480", "380 BC"]

- q: how tall
  kind: text
  expected: ["about 330 metres"]
  right: ["324 metres"]
  wrong: ["300 metres", "330 feet", "not 330 m"]

- q: how far
  kind: text
  expected: ["42 km"]
  right: ["42,000 m"]
  wrong: ["42 miles", "24 km"]

- q: how many
  kind: text
  expected: ["between 10 and 20"]
  right: ["15"]
  wrong: ["25"]

- q: when did it air
  kind: text
  expected: ["March 5, 2015"]
  wrong: ["March 6, 2015", "2014", "6 June 2015", "3/6/2015", "2015-06-06"]

- q: what cells carry oxygen
  kind: text
  expected: ["mature red blood cells"]
  wrong: ["white blood cells", "nerve cells", "The job is done by the plasma and not by cells of any kind."]

- q: what is it
  kind: text
  expected: ["a hot air balloon"]
  wrong: ["a helium balloon", "a plane, which is faster than a balloon"]

- q: what powers it
  kind: text
  expected: ["a small nuclear fission reactor"]
  wrong: ["a chemical reactor", "It is powered by solar panels that charge a big battery during the day."]

- q: who rules
  kind: text
  expected: ["the King of Spain"]
  wrong: ["the King of France", "the Queen"]

- q: who won at waterloo
  kind: text
  expected: ["Duke of Wellington"]
  right: ["Wellington"]
  wrong: ["the Duke of Marlborough", "Duke Ferdinand"]

- q: what is in fertiliser
  kind: text
  expected: ["nitrate"]
  right: ["nitrates"]
  wrong: ["nitrite"]

- q: what number
  kind: text
  expected: ["four"]
  wrong: ["for"]

- q: what do you bake with
  kind: text
  expected: ["flour"]
  wrong: ["floor", "flower"]

- q: which planet
  kind: text
  expected: ["Mars"]
  wrong: ["Marseille"]

- q: what bone
  kind: text
  expected: ["radius"]
  wrong: ["radium", "radio"]

- q: what is it
  kind: text
  expected: ["a kitten"]
  wrong: ["a kit"]

- q: what animal
  kind: text
  expected: ["chicken"]
  wrong: ["chick pea"]

- q: what is it
  kind: text
  expected: ["garden"]
  wrong: ["guard"]

- q: which country
  kind: text
  expected: ["Colombia"]
  wrong: ["Cambodia"]

- q: which country
  kind: text
  expected: ["Mauritania"]
  wrong: ["Mauritius"]

- q: which city
  kind: text
  expected: ["Alexandria"]
  wrong: ["Alexander"]

- q: who was it
  kind: text
  expected: ["Frederick Douglass"]
  wrong: ["Michael Douglas"]

- q: "What is the capital of Brazil?"
  kind: text
  expected: ["Brasília"]
  right:
    - "It isn't Rio de Janeiro, despite what people think. It's Brasília."

- q: "who wrote the lord of the rings"
  kind: text
  expected: ["J. R. R. Tolkien"]
  right:
    - "John Ronald Reuel Tolkien"
    - "It was written by the Oxford professor Tolkien."
  wrong:
    - "Christopher Tolkien"
    - "The Lord of the Rings was written by George R. R. Martin."

- q: "Who gave the 'I Have a Dream' speech?"
  kind: text
  expected: ["Martin Luther King Jr."]
  right:
    - "MLK"
    - "Dr. Martin Luther King delivered it in Washington in 1963."
  wrong:
    - "Martin Luther King Sr."
    - "The speech was given by Malcolm X."

- q: "who plays iron man in the avengers"
  kind: text
  expected: ["Robert Downey Jr."]
  right:
    - "Robert Downey Junior"
    - "Tony Stark is played by Robert John Downey Jr."
  wrong:
    - "Robert Downey Sr."
    - "Iron Man is played by Robert Pattinson."

- q: "who appoints federal judges in the us"
  kind: text
  expected: ["the President of the United States"]
  right:
    - "the US president"
    - "They are appointed by the president, subject to Senate confirmation."
  wrong:
    - "the Vice President of the United States"
    - "The Chief Justice of the United States appoints them."

- q: "Where is the deepest point of the ocean?"
  kind: text
  expected: ["Challenger Deep, Mariana Trench"]
  right:
    - "the Challenger Deep"
    - "It lies at the southern end of the Marianas Trench in the western Pacific."
  wrong:
    - "Horizon Deep, Tonga Trench"
    - "The deepest point is in the Puerto Rico Trench."

- q: "when did the beatles become famous"
  kind: text
  expected: ["the 1960s"]
  right:
    - "the sixties"
    - "They shot to fame in the early '60s."
  wrong:
    - "the 1980s"
    - "The Beatles became famous in the 1970s."

- q: "Which team won the 2016 World Series?"
  kind: text
  expected: ["Chicago Cubs"]
  right:
    - "the Cubs"
    - "The Cubs beat Cleveland in seven games."
  wrong:
    - "Chicago White Sox"
    - "Cleveland won it, beating the Cubs in seven games."

- q: What causes scurvy?
  kind: text
  expected: ["vitamin C deficiency"]
  wrong: ["vitamin D deficiency"]

- q: When did Tyrannosaurus live?
  kind: text
  expected: ["Late Cretaceous period"]
  right: ["In the Cretaceous period."]
  wrong: ["Late Jurassic period", "Early Cretaceous period"]
