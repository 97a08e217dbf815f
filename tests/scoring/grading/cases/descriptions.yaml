- q: who played the chemistry teacher in breaking bad
  kind: text
  expected: ["American actor Bryan Cranston"]
  right:
    - "Bryan Cranston"
    - "Cranston"
    - "The teacher, Walter White, was played by Bryan Cranston."
  wrong:
    - "Dean Norris"
    - "American actor Aaron Paul"

- q: who wrote and first recorded the song jolene
  kind: text
  expected: ["American country singer Dolly Parton"]
  right:
    - "Dolly Parton"
    - "dolly rebecca parton"
    - "Dolly Parton both wrote and recorded it."
  wrong:
    - "Miley Cyrus"
    - "American country singer Loretta Lynn"

- q: who scored 100 points in one nba game
  kind: text
  expected: ["Wilton Norman Chamberlain", "Wilt the Stilt"]
  right:
    - "Wilt Chamberlain"
    - "Chamberlain"
    - "Wilt Chamberlain did it in March 1962."
  wrong:
    - "Kobe Bryant"
    - "Neville Chamberlain"

- q: where did napoleon die
  kind: text
  expected: ["on the island of Saint Helena"]
  right:
    - "St . Helena"
    - "He died in exile on St Helena."
    - "Saint Helena Island"
  wrong:
    - "mount st. helens"
    - "on the island of Elba"

- q: who led the first expedition to reach the south pole
  kind: text
  expected: ["Norwegian explorer Roald Amundsen"]
  right:
    - "Roald Amundsen"
    - "Roald Amundsen of Norway"
    - "amundsen"
  wrong:
    - "Robert Falcon Scott led the first party to get there."
    - "Norwegian explorer Fridtjof Nansen"

- q: which amendment lowered the us voting age to 18
  kind: text
  expected: ["the Twenty-sixth Amendment"]
  right:
    - "Amendment XXVI"
    - "26th Amendment"
  wrong:
    - "It was lowered by the Sixth Amendment."
    - "the Twenty-fifth Amendment"
    - "19th"

- q: where does the danube end
  kind: text
  expected: ["empties into the Black Sea"]
  right:
    - "It flows out into the Black Sea."
    - "the Black Sea"
    - "Black Sea , via its delta"
  wrong:
    - "the Black Forest"
    - "empties into the Caspian Sea"

- q: where is the atacama desert
  kind: text
  expected: ["on the Pacific coast of northern Chile"]
  right:
    - "chile"
    - "It lies in the north of Chile, west of the Andes."
    - "northern Chile"
  wrong:
    - "Namibia"
    - "on the Pacific coast of northern Mexico"

- q: what mountains separate france from spain
  kind: text
  expected: ["the Pyrenees mountain range"]
  right:
    - "the Pyrenean mountains"
    - "The Pyrenees run along that border."
    - "Pyrenees"
  wrong:
    - "Apennines"
    - "the Jura mountain range"

- q: who discovered penicillin in 1928
  kind: text
  expected: ["Scottish scientist Sir Alexander Fleming"]
  right:
    - "Dr . Fleming"
    - "Alexander Fleming"
  wrong:
    - "Ian Fleming"
    - "Alexander Graham Bell"
    - "It was discovered by the Scottish scientist Joseph Black."

- q: who plays fleabag in the bbc series
  kind: text
  expected: ["Phoebe Mary Waller-Bridge"]
  right:
    - "Waller-Bridge"
    - "Phoebe Waller - Bridge"
    - "Phoebe Waller-Bridge plays the title role."
  wrong:
    - "Isobel Waller-Bridge"
    - "Phoebe Dynevor"

- q: what connects muscle to bone
  kind: text
  expected: ["a tendon or sinew"]
  right:
    - "Muscles are attached to bones by tendons."
    - "sinews"
    - "tendons"
  wrong:
    - "cartilage"
    - "a ligament"

- q: who voices shrek
  kind: text
  expected: ["Canadian comedian Mike Myers"]
  right:
    - "Michael John Myers"
    - "Mike Myers"
  wrong:
    - "Canadian comedian Jim Carrey"
    - "Shrek is voiced by Eddie Murphy."
    - "Seth Meyers"

- q: How often is the Ryder Cup held?
  kind: text
  expected: ["every two years"]
  right: ["Every 2 years."]
  wrong: ["It is held every year."]

- q: Who breaks a tie in the Senate?
  kind: text
  expected: ["the Vice President of the United States"]
  right: ["The vice president."]
  wrong: ["the President of the United States"]

- q: How long is the Panama Canal?
  kind: text
  expected: ["about 82 km (51 mi)"]
  right: ["About 51 miles.", "82 kilometres"]
  wrong: ["The canal is about 51 km long.", "about 82 miles"]

- q: How many people have walked on the Moon?
  kind: text
  expected: ["twelve astronauts"]
  right: ["a dozen"]
  wrong: ["two dozen", "half a dozen"]

- q: Who played Ripley in Alien?
  kind: text
  expected: ["American actress Sigourney Weaver"]
  right: ["sigourney weaver"]
  wrong: ["american actress linda hamilton"]
