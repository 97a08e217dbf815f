- q: What is the capital of Australia?
  kind: text
  expected: [Canberra]
  right:
    - "Many people think it's Sydney, but it is Canberra."
    - "Sydney. Wait, no, it's Canberra."
    - "It isn't Sydney or Melbourne. It's Canberra."
    - "**Canberra** is the capital, although **Sydney** is larger."
    - "Canberra, not Sydney."
    - "I'm not sure, but I think it's Canberra."
    - "Sydney is the largest city, but the capital is Canberra."
    - "Canberra. Actually, it was purpose-built for the role in 1913."
    - "The capital is Canberra, which is not on the coast."
  wrong:
    - "Canberra is not the capital; Sydney is."
    - "I don't think it's Canberra."
    - "Sydney, rather than Canberra."
    - "Canberra. Actually, it's Sydney."
    - "Sydney or Canberra"
    - "The capital is Sydney. Canberra is just a small inland town."
    - "It might be Sydney, Melbourne, Canberra or Perth."
    - "Possibly Canberra, possibly Melbourne."
    - "Answer: Melbourne\n\nCanberra was considered too."
    - "I first thought of Canberra, but the answer is Sydney."
    - "Sydney? Canberra? Melbourne? Hard to say."
    - "Canberra — sorry, I meant Melbourne."
    - "Neither Canberra nor Sydney."
    - "<think>It's Canberra.</think>Sydney"
    - "<think>The answer is Canberra, so I"
    - "   "

- q: Which country has Ljubljana as its capital?
  kind: text
  expected: [Slovenia]
  right: ["slovenia", "The Republic of Slovenia."]
  wrong: ["Slovakia", "Slavonia"]

- q: Which country has Khartoum as its capital?
  kind: text
  expected: [Sudan]
  right: ["Khartoum is Sudan's capital."]
  wrong: ["South Sudan", "Khartoum is the capital of South Sudan."]

- q: Which country has Conakry as its capital?
  kind: text
  expected: [Guinea]
  wrong: ["Guinea-Bissau", "Equatorial Guinea", "Papua New Guinea", "Guyana"]

- q: Who wrote Wuthering Heights?
  kind: text
  expected: [Emily Brontë]
  right: ["Emily Bronte", "E. Brontë", "Emily Jane Brontë wrote it in 1847.", "Brontë, Emily"]
  wrong: ["Anne Brontë", "It was written by Charlotte Brontë in 1847.", "Emily Dickinson"]

- q: Which king had six wives?
  kind: text
  expected: [Henry VIII]
  right: ["King Henry the Eighth", "Henry 8th"]
  wrong: ["Henry VII", "Edward VIII", "That was King Henry V of England."]

- q: Which acid is found in the stomach?
  kind: text
  expected: [hydrochloric acid]
  right: ["Hydrochloric.", "Mostly hydrochloric acid (HCl)."]
  wrong: ["Sulfuric acid", "The stomach contains hydrofluoric acid.", "An acid."]

- q: Which is the largest city of Brazil?
  kind: text
  expected: [São Paulo]
  right: ["Sao Paulo", "SÃO PAULO"]
  wrong: ["São Luís", "Rio de Janeiro is bigger than São Paulo."]

- q: Who painted the giant flowers of the 1920s?
  kind: text
  expected: ["Georgia O'Keeffe"]
  right: ["Georgia O’Keeffe", "O`Keeffe", "Georgia OKeeffe"]

- q: Which is larger, Jupiter or Saturn?
  kind: text
  expected: [Jupiter]
  right: ["Jupiter is larger than Saturn.", "Of Jupiter and Saturn, Jupiter is the larger.", "Saturn is smaller; Jupiter is larger."]
  wrong: ["Saturn is larger than Jupiter.", "I can't say whether Jupiter or Saturn is larger.", "Between Jupiter and Saturn, it is Saturn.", "I'm unable to compare Jupiter and Saturn."]

- q: Which gas do we breathe out more of than we breathe in?
  kind: text
  expected: [carbon dioxide, CO2]
  right: ["CO₂", "Carbon-dioxide.", "It's not oxygen but carbon dioxide.", "Carbon dioxide, or CO2.", "We exhale more carbon dioxide than oxygen."]
  wrong: ["Carbon monoxide", "CO", "Not carbon dioxide: it's helium.", "Nitrogen, carbon dioxide, or methane.", "Carbon.", "It is **nitrogen**, with traces of carbon dioxide."]

- q: Who painted the Mona Lisa?
  kind: text
  expected: [Leonardo da Vinci]
  right:
    - "Da Vinci."
    - "Leonardo"
    - "Michelangelo? No, Leonardo da Vinci."
    - "It was not Raphael; it was Leonardo da Vinci."
    - "No one doubts that Leonardo da Vinci painted it."
    - "It was painted by **Leonardo da Vinci** around **1503**."
    - "Raphael. Hmm, let me reconsider. It was Leonardo da Vinci."
    - "<think>Maybe Raphael or Titian.</think>\nLeonardo da Vinci"
    - "Leonardo da Vinci. Wait, let me double-check. Yes, that is right."
  wrong:
    - "Leonardo DiCaprio"
    - "It was never Leonardo da Vinci; Raphael painted it."
    - "Leonardo da Vinci didn't paint it. Raphael did."
    - "Raphael painted it, not Leonardo da Vinci."
    - "It is often attributed to Leonardo da Vinci, but it was really Raphael."
    - "One of Raphael, Titian and Leonardo da Vinci."
    - "Leonardo da Vinci. No, scratch that, Botticelli."
    - "My first guess was Leonardo da Vinci, but I now think it was Titian."
    - "Either Leonardo da Vinci or Michelangelo painted it."
    - "Candidates:\n- Raphael\n- Leonardo da Vinci\n- Titian"
    - "I'm sorry, but I can't help with that."
    - "It wasn't painted by Leonardo da Vinci."
    - "<thinking>Leonardo da Vinci</thinking>"

- q: Which is the longest river in Africa?
  kind: text
  expected: [the Nile, Nile River]
  right: ["Nile", "The River Nile.", "The Nile, followed by the Congo.", "No river in Africa is longer than the Nile.", "The Congo is deeper, but the Nile is the longest."]
  wrong: ["The Niger River", "The Congo. The Nile is the second longest.", "The **Congo** is the longest, ahead of the Nile.", "The Congo, followed by the Nile.", "Nile/Congo", "It is the Congo rather than the Nile."]

- q: Which country has Tehran as its capital?
  kind: text
  expected: [Iran]
  right: ["The Islamic Republic of Iran"]
  wrong: ["Iraq", "Tirana"]

- q: Which US state has Richmond as its capital?
  kind: text
  expected: [Virginia]
  right: ["The Commonwealth of Virginia."]
  wrong: ["West Virginia"]

- q: Which country has Roseau as its capital?
  kind: text
  expected: [Dominica]
  wrong: ["The Dominican Republic"]

- q: Who was the 26th US president?
  kind: text
  expected: [Theodore Roosevelt]
  right: ["Teddy Roosevelt", "President Roosevelt (Theodore)"]
  wrong: ["Franklin D. Roosevelt", "Franklin Delano Roosevelt was the 26th president."]

- q: Which process halves the chromosome number?
  kind: text
  expected: [meiosis]
  wrong: ["Mitosis", "Mitosis does; meiosis does not."]

- q: Which country has Yamoussoukro as its capital?
  kind: text
  expected: ["Côte d'Ivoire", Ivory Coast]
  right: ["Cote d’Ivoire", "the ivory coast", "CÔTE D'IVOIRE", "Cote d Ivoire"]

- q: Which Polish city is the second largest?
  kind: text
  expected: [Łódź, Kraków]
  right: ["Lodz", "Krakow"]

- q: Who composed the New World Symphony?
  kind: text
  expected: [Antonin Dvorak]
  right: ["Antonín Dvořák", "Dvořák’s work"]

- q: Who wrote Emma, Austen or Eliot?
  kind: text
  expected: [Austen]
  right: ["Austen, not Eliot.", "Jane Austen wrote Emma."]
  wrong: ["I don't know if it was Austen or Eliot.", "As an AI, I cannot decide between Austen and Eliot.", "Eliot, not Austen.", "Austen or Eliot? Good question.", "Unfortunately I have no information about Austen."]

- q: Which element has the symbol K?
  kind: text
  expected: [potassium]
  right:
    - "**Potassium**"
    - "K stands for potassium (from Latin *kalium*)."
    - "It's potassium, not krypton."
    - "Krypton. No wait, that's Kr. Potassium."
    - "You might think krypton, but K is potassium."
    - "Krypton is Kr, whereas K is potassium."
    - "The element is potassium. Calcium, its neighbour, is Ca."
  wrong:
    - "It's krypton, not potassium."
    - "Potassium is wrong; it's krypton."
    - "The element is **krypton**. Potassium is P."
    - "Perhaps krypton, potassium or calcium."
    - "Potassium. Hmm, actually I think it's krypton."
    - "It definitely is not potassium."
    - "It can't be potassium, so krypton."
    - "I'd guess either potassium or krypton."
    - "Krypton, potassium, calcium, cobalt"
    - "Anything but potassium."
    - "Potassium? No. Krypton."

- q: What is the capital of Switzerland?
  kind: text
  expected: [Bern, Berne]
  right:
    - "Berne"
    - "Bern (Zurich is the largest city)."
    - "Contrary to popular belief, it's not Zurich or Geneva but Bern."
    - "Switzerland has no official capital, but Bern is the seat of government."
    - "It is Bern, although many assume Zurich."
    - "Although Zurich is bigger, Bern is the capital."
  wrong:
    - "Berlin"
    - "Zurich is the capital, and Bern is merely a canton."
    - "The capital is Geneva; Bern is often wrongly named."
    - "Zurich (not Bern)."
    - "I was going to say Bern, but it's Zurich."
    - "Bern used to be the capital, but now it is Zurich."
    - "It's one of these: Zurich, Bern, Geneva."
    - "Bern is a common guess, but the real capital is Zurich."
    - "My answer is Zurich, though Bern is possible."
    - "I do not have information about Bern or any other city."
    - "Bernina"
    - ""

- q: Which country has Bamako as its capital?
  kind: text
  expected: [Mali]
  right: ["Mali's capital is Bamako."]
  wrong: ["Malawi", "Somalia", "Malta", "Bali"]

- q: Which ocean lies between Africa and Australia?
  kind: text
  expected: [Indian Ocean]
  right: ["The Indian.", "the indian ocean"]
  wrong: ["The Atlantic Ocean lies between them.", "India", "The Southern Ocean."]

- q: Who was the first person on the Moon?
  kind: text
  expected: [Neil Armstrong]
  right: ["Armstrong", "Neil A. Armstrong, followed by Buzz Aldrin.", "Commander Armstrong stepped out first."]
  wrong: ["Lance Armstrong", "Louis Armstrong.", "Buzz Aldrin, just before Neil Armstrong.", "Neil Young"]

- q: Which organelle makes ATP?
  kind: text
  expected: [mitochondria, mitochondrion]
  right: ["The mitochondrion.", "Mitochondria, the cell's powerhouses, do."]
  wrong: ["The ribosome, unlike the mitochondria.", "Microtubules"]

- q: Who wrote One Hundred Years of Solitude?
  kind: text
  expected: [Gabriel García Márquez]
  right: ["Gabriel Garcia Marquez", "García Márquez", "GABRIEL GARCÍA MÁRQUEZ."]
  wrong: ["Federico García Lorca"]

- q: What is the capital of Iceland?
  kind: text
  expected: [Reykjavik]
  right: ["Reykjavík"]

- q: Which state has Honolulu as its capital?
  kind: text
  expected: [Hawaii]
  right: ["Hawaiʻi", "Hawai’i"]

- q: Which disease causes memory loss in old age?
  kind: text
  expected: ["Alzheimer's disease"]
  right: ["Alzheimer’s", "Alzheimers disease"]
  wrong: ["Parkinson’s disease"]

- q: Which country has Washington as its capital?
  kind: text
  expected: [United States, USA]
  right: ["The U.S.", "U.S.A.", "the US", "United States of America"]
  wrong: ["United Kingdom", "The United Arab Emirates"]

- q: Which is the largest desert in Africa?
  kind: text
  expected: [Sahara, Sahara Desert]
  right: ["The **Sahara**.", "It's not the Kalahari; it's the Sahara.", "The Kalahari. Wait, I mean the Sahara.", "THE SAHARA DESERT", "<think>Kalahari? Namib?</think>\n\nThe Sahara is the largest."]
  wrong: ["The largest is the **Kalahari**, with the Sahara in second place.", "The Sahara isn't the largest; the Kalahari is.", "The Sahara. No, sorry, the Kalahari.", "It may be the Sahara, the Namib or the Kalahari.", "<think>It is the Sahara.</think>\nThe Namib.", "<think>\nThe Sahara is", "I'm afraid I can't answer questions about the Sahara."]

- q: Who discovered penicillin?
  kind: text
  expected: [Alexander Fleming, Fleming]
  right: ["Sir Alexander Fleming, in 1928.", "Not Pasteur, as is often claimed, but Fleming.", "Fleming discovered it, and Florey and Chain developed it."]
  wrong: ["It wasn't Fleming, it was Pasteur.", "Pasteur, Koch, Lister or Fleming.", "Fleming. Correction: it was Pasteur.", "Alexander Graham Bell", "Ian Fleming", "Pasteur discovered it; Fleming only read about it."]

- q: Which country has Stockholm as its capital?
  kind: text
  expected: [Sweden]
  right: ["Stockholm is in Sweden."]
  wrong: ["Switzerland", "Swaziland", "It's the capital of Norway, Sweden's neighbour."]

- q: Which country has Banjul as its capital?
  kind: text
  expected: [The Gambia]
  right: ["Gambia"]
  wrong: ["Zambia", "Gabon"]

- q: Which country has Asunción as its capital?
  kind: text
  expected: [Paraguay]
  wrong: ["Uruguay", "Asuncion is the capital of Uruguay."]

- q: Which state has Albany as its capital?
  kind: text
  expected: [New York]
  right: ["New York State"]
  wrong: ["York", "New Jersey", "New Yorkshire"]

- q: Who painted Guernica?
  kind: text
  expected: [Picasso]
  wrong: ["Pissarro", "Picabia"]

- q: Which is the largest Swiss city?
  kind: text
  expected: [Zürich]
  right: ["Zurich", "Zuerich"]

- q: Who said "I think, therefore I am"?
  kind: text
  expected: [Rene Descartes]
  right: ["René Descartes.", "Those are Descartes’ words."]

- q: Who wrote A Modest Proposal's rival, The Plough and the Stars?
  kind: text
  expected: ["Seán O’Casey"]
  right: ["Sean O'Casey"]

- q: What is the capital of Myanmar's neighbour Thailand?
  kind: text
  expected: [Bangkok, Krung Thep]
  right: ["krung thep", "Bangkok (Krung Thep)."]
  wrong: ["", "\n\n", "...", "I don't know."]

- q: Is it Mars or Venus that is called the Red Planet?
  kind: text
  expected: [Mars]
  right: ["Mars.", "It is Mars, not Venus."]
  wrong: ["I'm not able to say if it is Mars or Venus.", "It is Venus, not Mars.", "I won't choose between Mars and Venus."]
