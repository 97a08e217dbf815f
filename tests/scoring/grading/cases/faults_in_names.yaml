- q: Which is the longest river in Africa?
  kind: text
  expected: ["Nile"]
  right: ["The **Nile** is the longest; the Congo is second."]
  wrong:
    - "It is the **Congo**, which is longer than the Nile."
    - "The *Congo* is the longest. The Nile is shorter."

- q: What is the capital of Australia?
  kind: text
  expected: ["Canberra"]
  right:
    - "Sydney. No wait, it's Canberra."
    - "Sydney is the largest city, but the capital is Canberra."
    - "It's Canberra, not Sydney."
  wrong:
    - "Canberra... actually, on reflection, Melbourne."
    - "I was going to say Canberra, but it is Sydney."
    - "Canberra is a common guess, but the capital is Sydney."
    - "It isn't Canberra."
    - "Sydney, not Canberra."
    - "Perhaps Sydney, Melbourne or Canberra."
    - "Canberra is definitely not the capital; Perth is."

- q: Who painted the Mona Lisa?
  kind: text
  expected: ["Leonardo da Vinci", "Leonardo"]
  right: ["Da Vinci painted it."]
  wrong:
    - "It was Raphael, Michelangelo or Leonardo da Vinci."
    - "Leonardo da Vinci did not paint it. Raphael did."
    - "Possible answers:\n- Raphael\n- Leonardo da Vinci\n- Titian"
    - "Leonardo DiCaprio"

- q: Which is the largest planet, Jupiter or Saturn?
  kind: text
  expected: ["Jupiter"]
  right: ["Jupiter is larger than Saturn."]
  wrong:
    - "I'm afraid I can't say if it's Jupiter or Saturn."
    - "As an AI, I have no opinion on Jupiter versus Saturn."
    - "Saturn is larger than Jupiter."
    - "I don't have enough information about Jupiter to answer."
    - "   "
    - "..."

- q: What is the largest city in Brazil?
  kind: text
  expected: ["São Paulo"]
  right: ["Sao Paulo", "SÃO PAULO."]
  wrong: ["São Luís"]

- q: Which Swiss city is the largest?
  kind: text
  expected: ["Zurich"]
  right: ["Zürich is the largest.", "Zuerich"]

- q: Who wrote The Catcher in the Rye?
  kind: text
  expected: ["J. D. Salinger"]
  right: ["JD Salinger wrote it.", "J.D. Salinger’s novel."]

- q: Which country has Yamoussoukro as its capital?
  kind: text
  expected: ["Côte d'Ivoire", "Ivory Coast"]
  right: ["Cote d’Ivoire", "That is the Ivory Coast."]
  wrong: ["The Gold Coast"]

- q: Which country has Ljubljana as its capital?
  kind: text
  expected: ["Slovenia"]
  wrong: ["Slovakia", "It's the capital of Slavonia."]

- q: Which country has Conakry as its capital?
  kind: text
  expected: ["Guinea"]
  right: ["The Republic of Guinea."]
  wrong: ["Equatorial Guinea", "Papua New Guinea.", "Guyana"]

- q: Which country has Roseau as its capital?
  kind: text
  expected: ["Dominica"]
  wrong: ["The Dominican Republic."]

- q: Which US state has Richmond as its capital?
  kind: text
  expected: ["Virginia"]
  right: ["The Commonwealth of Virginia."]
  wrong: ["West Virginia"]

- q: Which country has Tehran as its capital?
  kind: text
  expected: ["Iran"]
  wrong: ["Iraq"]

- q: Who was the second US president?
  kind: text
  expected: ["John Adams"]
  right: ["Adams."]
  wrong: ["John Quincy Adams", "Samuel Adams"]

- q: Which language runs in web browsers?
  kind: text
  expected: ["JavaScript", "JS"]
  right: ["js"]
  wrong: ["Java"]

- q: Which country has Washington as its capital?
  kind: text
  expected: ["United States", "USA"]
  right: ["The U.S.A."]
  wrong: ["The United Kingdom", "United Arab Emirates"]

- q: Which element has the symbol Fe?
  kind: text
  expected: ["iron"]
  right: ["Lead. Correction: iron.", "It's neither lead nor tin. It is iron."]
  wrong:
    - "Iron. Hmm, no, that's not it. It is fluorine."
    - "Ironically, it is fermium."
    - "It can't be iron; it must be fluorine."
    - "Neither iron nor tin."
    - "One of iron, lead and tin."
    - "Iron? Lead? Tin?"
    - "It is iron, or maybe lead."
    - "I'm torn between iron and lead."
    - "Fluorine (not iron)."
    - "It is fluorine, never iron."
    - "Iron is not the answer."
    - "Everyone says iron, but it's fluorine."

- q: What is the capital of Spain?
  kind: text
  expected: ["Madrid"]
  right:
    - "The capital is **Madrid**, not **Barcelona**."
    - "<reasoning>Seville?</reasoning>Madrid"
    - "Barcelona is bigger on the coast; Madrid, however, is the capital."
  wrong:
    - "**Barcelona** is the capital, while Madrid is only the largest city."
    - "No longer Madrid: it is now Seville."
    - "Madrid used to be, but today it's Seville."
    - "I am unable to confirm that it is Madrid."
    - "I won't guess between Madrid and Seville."
    - "<think>Madrid is the capital of Spain, but wait"
    - "My candidates are Madrid, Seville and Valencia."

- q: Who composed The Four Seasons?
  kind: text
  expected: ["Antonio Vivaldi", "Vivaldi"]
  right: ["It was VIVALDI.", "It’s Vivaldi’s work."]
  wrong:
    - "Bach, Handel, Vivaldi, Mozart"
    - "Bach composed it, inspired by Vivaldi."
    - "I don't know whether it was Vivaldi."

- q: Who composed the New World Symphony?
  kind: text
  expected: ["Antonín Dvořák"]
  right: ["Antonin Dvorak", "Dvorak"]

- q: Which country has Banjul as its capital?
  kind: text
  expected: ["The Gambia"]
  right: ["Gambia"]
  wrong: ["Zambia"]

- q: Which country has Stockholm as its capital?
  kind: text
  expected: ["Sweden"]
  wrong: ["Switzerland", "Swaziland"]

- q: Which country has New Delhi as its capital?
  kind: text
  expected: ["India"]
  wrong: ["Indiana", "Indonesia"]

- q: Which country has Bamako as its capital?
  kind: text
  expected: ["Mali"]
  wrong: ["Malawi", "Somalia"]

- q: Which country has Seoul as its capital?
  kind: text
  expected: ["South Korea", "Republic of Korea"]
  right: ["S. Korea"]
  wrong: ["North Korea", "The Democratic People's Republic of Korea"]

- q: Which country has Asunción as its capital?
  kind: text
  expected: ["Paraguay"]
  wrong: ["Uruguay"]

- q: Which country has Port Louis as its capital?
  kind: text
  expected: ["Mauritius"]
  wrong: ["Mauritania"]

- q: Which city hosts the Ka'bah?
  kind: text
  expected: ["Mecca", "Makkah"]
  right: ["makkah."]
  wrong: ["Medina, near Mecca."]

- q: Who painted Red Canna?
  kind: text
  expected: ["Georgia O'Keeffe"]
  right: ["Georgia O’Keeffe", "Georgia OKeeffe"]

- q: What is the capital of Brazil?
  kind: text
  expected: ["Brasília"]
  right: ["Rio? No, that changed in 1960. It's Brasilia.", "It is no longer Rio, but Brasília."]
  wrong:
    - "Brasilia. On second thought, Rio de Janeiro."
    - "Brasilia is wrong; the answer is Salvador."
    - "Take your pick: Rio, Brasília, Salvador."
    - "I'm sorry, I have no information on whether Brasilia is the capital."
    - "The capital is **Rio de Janeiro**; Brasília is just a planned city."

- q: Which is the hardest mineral?
  kind: text
  expected: ["diamond"]
  right: ["Not quartz: diamond.", "Diamonds."]
  wrong:
    - "It might be quartz, diamond or topaz."
    - "Corundum is the hardest, not diamond."
    - "<think>diamond</think>Quartz."

- q: Which country has Tbilisi as its capital?
  kind: text
  expected: ["Georgia"]
  wrong: ["South Georgia"]

- q: Which country has Accra as its capital?
  kind: text
  expected: ["Ghana"]
  wrong: ["Guyana"]

- q: Which country has Reykjavik as its capital?
  kind: text
  expected: ["Iceland"]
  wrong: ["Ireland"]

- q: Which country has Canberra as its capital?
  kind: text
  expected: ["Australia"]
  wrong: ["That would be Austria."]

- q: Who discovered radium?
  kind: text
  expected: ["Marie Curie"]
  right: ["Marie Skłodowska-Curie"]
  wrong: ["Pierre Curie"]

- q: Which country makes the most nuclear power?
  kind: text
  expected: ["United States"]
  right:
    - "At my last update, the United States. Newer figures might be available."
    - "the United States (EIA, annual review, table 8)"
  wrong: ["Maybe France, China, the United States."]
