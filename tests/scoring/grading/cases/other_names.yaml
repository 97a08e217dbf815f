- q: who was the 42nd president
  kind: text
  expected: ["William Jefferson Clinton"]
  right: ["Bill Clinton", "clinton"]
  wrong: ["Hillary Clinton", "George Clinton"]

- q: who sang like a rolling stone
  kind: text
  expected: ["Bob Dylan"]
  right: ["Robert Dylan", "dylan"]
  wrong: ["Jakob Dylan"]

- q: who founded microsoft
  kind: text
  expected: ["Bill Gates"]
  right: ["William Henry Gates III", "william gates"]
  wrong: ["Melinda Gates"]

- q: who was vice president under bush
  kind: text
  expected: ["Dick Cheney"]
  right: ["Richard Cheney", "Richard B. Cheney"]
  wrong: ["Liz Cheney"]

- q: who wrote war and peace
  kind: text
  expected: ["Leo Tolstoy"]
  right: ["Lev Tolstoy", "Count Lev Nikolayevich Tolstoy", "Leo Tolstoi"]
  wrong: ["Alexei Tolstoy"]

- q: who wrote crime and punishment
  kind: text
  expected: ["Fyodor Dostoevsky"]
  right: ["Fyodor Dostoyevsky", "Feodor Dostoevski", "Dostoyevsky"]

- q: who led china in 1950
  kind: text
  expected: ["Mao Zedong"]
  right: ["Mao", "Chairman Mao"]

- q: who was shot in dallas in 1963
  kind: text
  expected: ["John F. Kennedy"]
  right: ["JFK", "Jack Kennedy", "President Kennedy"]
  wrong: ["Robert Kennedy"]

- q: who plays the doctor
  kind: text
  expected: ["Katherine Heigl"]
  right: ["Kathryn Heigl", "Catherine Heigl", "Katie Heigl"]

- q: who directed jaws
  kind: text
  expected: ["Steven Spielberg"]
  right: ["Stephen Spielberg", "Steve Spielberg"]

- q: what nationality was ibsen
  kind: text
  expected: ["Norwegian"]
  right: ["Norway", "He was from Norway."]
  wrong: ["Swedish"]

- q: which country won the 1998 world cup
  kind: text
  expected: ["France"]
  right: ["The French team", "the french"]
  wrong: ["Brazil"]

- q: which country colonised indonesia
  kind: text
  expected: ["the Netherlands"]
  right: ["the Dutch", "Holland"]
  wrong: ["Portugal"]

- q: who colonized mexico
  kind: text
  expected: ["Spain"]
  right: ["the Spanish", "Spaniards", "the spanish empire"]

- q: who built the parthenon
  kind: text
  expected: ["the Greeks"]
  right: ["ancient Greece", "The ancient Greeks"]

- q: who did the us buy alaska from
  kind: text
  expected: ["Russia"]
  right: ["the Russian Empire", "the Russians"]
  wrong: ["Prussia"]

- q: where is the taj mahal
  kind: text
  expected: ["Agra, Uttar Pradesh"]
  right: ["Agra", "Agra, India"]
  wrong: ["Delhi"]

- q: where was the show filmed
  kind: text
  expected: ["Atlanta, Georgia"]
  right: ["Georgia", "Atlanta", "atlanta ga"]
  wrong: ["Los Angeles, California", "Savannah, Georgia"]

- q: where is penn state
  kind: text
  expected: ["State College, PA"]
  right: ["State College, Pennsylvania"]

- q: which state is sacramento in
  kind: text
  expected: ["California"]
  right: ["CA", "Calif."]

- q: what is the largest city in india
  kind: text
  expected: ["Mumbai"]
  right: ["Bombay"]
  wrong: ["Delhi"]

- q: which country has naypyidaw as capital
  kind: text
  expected: ["Myanmar"]
  right: ["Burma"]

- q: what was bombay renamed to
  kind: text
  expected: ["Mumbai"]
  wrong: ["Bombay"]

- q: where is the bladder
  kind: text
  expected: ["on the pelvic floor"]
  right: ["in the pelvis"]
  wrong: ["in the chest"]

- q: where does digestion begin
  kind: text
  expected: ["the mouth"]
  right: ["oral cavity", "in your mouth"]
  wrong: ["stomach"]

- q: what gas do plants absorb
  kind: text
  expected: ["carbon dioxide"]
  right: ["CO2", "CO₂"]
  wrong: ["O2", "carbon monoxide"]

- q: what is the product of combustion of hydrogen
  kind: text
  expected: ["water"]
  right: ["H2O"]

- q: what metal is liquid at room temperature
  kind: text
  expected: ["mercury"]
  right: ["Hg"]

- q: what is the hot coffee mod
  kind: text
  expected: ["a normally inaccessible mini-game"]
  right: ["a hidden minigame", "a mini game"]
  wrong: ["a car"]

- q: what kind of government does the uk have
  kind: text
  expected: ["unitary parliamentary constitutional monarchy"]
  right: ["constitutional monarchy", "a monarchy"]
  wrong: ["absolute monarchy", "republic"]

- q: where does glycolysis occur
  kind: text
  expected: ["in the cytosol"]
  right: ["the cytosol of the cell"]
  wrong: ["mitochondria"]

- q: where is atp made
  kind: text
  expected: ["mitochondrion"]
  right: ["mitochondria", "the mitochondrial matrix"]

- q: where is dna stored
  kind: text
  expected: ["nucleus"]
  right: ["nuclei", "in the cell nucleus"]
  wrong: ["nucleolus"]

- q: what causes cholera
  kind: text
  expected: ["bacteria"]
  right: ["a bacterium", "bacterial infection"]
  wrong: ["a virus"]

- q: what are mushrooms
  kind: text
  expected: ["fungi"]
  right: ["a fungus", "fungal fruiting bodies"]

- q: what bones make the spine
  kind: text
  expected: ["vertebrae"]
  right: ["vertebra", "33 vertebras"]

- q: what do trees lose in autumn
  kind: text
  expected: ["leaves"]
  right: ["each leaf"]

- q: what colour is the flag
  kind: text
  expected: ["grey"]
  right: ["gray"]

- q: what is the metal
  kind: text
  expected: ["aluminium"]
  right: ["aluminum"]

- q: what is the element
  kind: text
  expected: ["sulphur"]
  right: ["sulfur"]

- q: what carries oxygen
  kind: text
  expected: ["haemoglobin"]
  right: ["hemoglobin"]

- q: what is the tube to the stomach
  kind: text
  expected: ["oesophagus"]
  right: ["esophagus"]

- q: what did he study
  kind: text
  expected: ["defence"]
  right: ["defense"]

- q: what is it called
  kind: text
  expected: ["fertilisation"]
  right: ["fertilization"]

- q: what party
  kind: text
  expected: ["Labour"]
  right: ["the Labor Party"]

- q: where was he shot
  kind: text
  expected: ["Ford's Theatre"]
  right: ["Fords Theater", "a theater"]

- q: when did ww2 end
  kind: text
  expected: ["2 September 1945"]
  right: ["September 1945", "1945"]
  wrong: ["May 1945", "1944"]

- q: when was it built
  kind: text
  expected: ["between 1887 and 1889"]
  right: ["1889", "1887-1889", "1888"]
  wrong: ["1900"]

- q: when was it built
  kind: text
  expected: ["1887–89"]
  right: ["1889", "from 1887 to 1889"]

- q: when did it start
  kind: text
  expected: ["the late 1960s"]
  right: ["1968", "the 1960s"]
  wrong: ["1975", "1961"]

- q: when did it start
  kind: text
  expected: ["1968"]
  wrong: ["the 1970s"]

- q: when did it start
  kind: text
  expected: ["the mid-19th century"]
  right: ["1850s", "1848", "nineteenth century"]
  wrong: ["1750"]

- q: when did it start
  kind: text
  expected: ["the 1800s"]
  right: ["19th century", "1850"]

- q: when did it start
  kind: text
  expected: ["1757"]
  right: ["during the 18th century"]
  wrong: ["the 17th century"]

- q: when did rome fall
  kind: text
  expected: ["AD 476"]
  right: ["476 CE", "476"]
  wrong: ["476 BC"]

- q: when was caesar killed
  kind: text
  expected: ["44 BC"]
  right: ["44 BCE", "March 15, 44 B.C."]
  wrong: ["44 AD"]

- q: when did it start
  kind: text
  expected: ["World War II"]
  right: ["the Second World War", "WWII", "WW2", "world war 2"]
  wrong: ["World War I", "WWI"]

- q: when did it start
  kind: text
  expected: ["the First World War"]
  right: ["World War I", "WWI", "the Great War"]
  wrong: ["WWII"]

- q: when does jo come
  kind: text
  expected: ["season 9"]
  right: ["the ninth season", "season nine", "9"]
  wrong: ["season 10"]

- q: how long is the term
  kind: text
  expected: ["six years"]
  right: ["6 years", "6-year terms", "six"]

- q: how many people live there
  kind: text
  expected: ["approximately 8.4 million"]
  right: ["8,398,748", "8.4 million"]
  wrong: ["4.8 million"]

- q: how tall is it
  kind: text
  expected: ["about 330 metres"]
  right: ["330 m", "1,083 ft"]
  wrong: ["300 m"]

- q: how long is it
  kind: text
  expected: ["1,083 feet"]
  right: ["330 metres", "1083 ft"]

- q: how old must you be
  kind: text
  expected: ["at least 18 years old"]
  right: ["18", "eighteen"]
  wrong: ["21"]

- q: who wrote yesterday
  kind: text
  expected: ["John Lennon and Paul McCartney"]
  right: ["Lennon–McCartney", "Paul McCartney and John Lennon"]
  wrong: ["Mick Jagger"]

- q: who sings it
  kind: text
  expected: ["American singer-songwriter Billy Joel"]
  right: ["Billy Joel", "joel"]
  wrong: ["Billy Idol"]

- q: who sings it
  kind: text
  expected: ["English rock band the Beatles"]
  right: ["The Beatles"]
  wrong: ["the rolling stones"]

- q: who won the super bowl
  kind: text
  expected: ["Philadelphia Eagles"]
  right: ["the Eagles", "Philadelphia", "eagles"]
  wrong: ["New England Patriots"]

- q: who won the world series
  kind: text
  expected: ["the Houston Astros"]
  right: ["Houston", "astros"]
  wrong: ["Houston Rockets"]

- q: who won the nba title
  kind: text
  expected: ["Golden State Warriors"]
  right: ["Golden State", "warriors"]

- q: who won the league
  kind: text
  expected: ["Manchester United"]
  right: ["Man United", "Man Utd", "Manchester United F.C."]
  wrong: ["Manchester City"]

- q: who appoints judges
  kind: text
  expected: ["the President of the United States"]
  right: ["the president", "The US President"]
  wrong: ["Congress"]

- q: who makes laws
  kind: text
  expected: ["legislative branch"]
  right: ["the legislature", "legislative"]
  wrong: ["executive branch"]

- q: who interprets laws
  kind: text
  expected: ["the judicial branch"]
  right: ["the judiciary"]
  wrong: ["the executive"]

- q: who runs it
  kind: text
  expected: ["the federal government"]
  right: ["the government", "federal"]
  wrong: ["state government"]

- q: what is the study of life
  kind: text
  expected: ["biology"]
  right: ["biological science"]

- q: what is it made of
  kind: text
  expected: ["wood"]
  right: ["wooden planks"]

- q: what do pandas eat
  kind: text
  expected: ["bamboo shoots and leaves"]
  wrong: ["fish"]

- q: what amendment
  kind: text
  expected: ["the Fourteenth Amendment"]
  right: ["14th", "Amendment XIV"]
  wrong: ["13th Amendment"]

- q: what does rna stand for
  kind: text
  expected: ["ribonucleic acid"]
  right: ["Ribo nucleic acid"]
  wrong: ["deoxyribonucleic acid"]

- q: who built it
  kind: text
  expected: ["the U.S. Army Corps of Engineers"]
  right: ["Army Corps of Engineers", "the US army"]

- q: where did it happen
  kind: text
  expected: ["New York City"]
  right: ["NYC", "New York", "new york, ny"]

- q: where is the capital
  kind: text
  expected: ["Washington, D.C."]
  right: ["Washington DC", "Washington", "District of Columbia", "DC"]

- q: what union
  kind: text
  expected: ["European Union"]
  right: ["the EU", "E.U."]

- q: who runs unicef
  kind: text
  expected: ["United Nations"]
  right: ["the UN", "U.N."]

- q: where is hollywood
  kind: text
  expected: ["Los Angeles"]
  right: ["LA", "L.A."]

- q: Where is the Taj Mahal?
  kind: text
  expected: ["Agra"]
  right: ["India", "It stands in India."]
  wrong: ["Delhi, India", "Asia", "Pakistan", "Not in India.", "India or Pakistan", "jaipur india"]

- q: Where in India is the Taj Mahal?
  kind: text
  expected: ["Agra"]
  wrong: ["India", "It is in India."]

- q: Which city has the Taj Mahal?
  kind: text
  expected: ["Agra"]
  wrong: ["India"]

- q: Where is Dakar?
  kind: text
  expected: ["Senegal"]
  right: ["In Africa."]
  wrong: ["South Africa", "Mali, Africa"]

- q: Where was the show filmed?
  kind: text
  expected: ["Chicago"]
  right: ["Illinois", "the United States", "us"]
  wrong: ["North America", "Springfield, Illinois", "Indiana"]

- q: Where was she born?
  kind: text
  expected: ["London"]
  right: ["England", "the UK"]
  wrong: ["Scotland", "New England"]

- q: Where was she born?
  kind: text
  expected: ["London, Ontario"]
  right: ["Canada"]
  wrong: ["England"]

- q: Who expanded Versailles?
  kind: text
  expected: ["Louis XIV"]
  right: ["louis xiv", "louis xiv of france"]
  wrong: ["louis xv", "louis xvi"]

- q: Who won at Agincourt?
  kind: text
  expected: ["Henry V"]
  right: ["henry v"]
  wrong: ["henry vi"]

- q: Who leads China?
  kind: text
  expected: ["Xi Jinping"]
  right: ["xi jinping", "president xi jinping"]

- q: Who starred in Hero?
  kind: text
  expected: ["Jet Li"]
  right: ["jet li"]

- q: Who began the New Deal?
  kind: text
  expected: ["Franklin Delano Roosevelt"]
  right: ["fdr"]
  wrong: ["jfk"]

- q: Who appoints judges?
  kind: text
  expected: ["the President of the United States"]
  wrong: ["the vice president of the united states"]

- q: When is Thanksgiving?
  kind: text
  expected: ["fourth Thursday in November"]
  wrong: ["the fourth thursday in october"]

- q: Which country gave the statue?
  kind: text
  expected: ["France"]
  right: ["THE FRENCH PEOPLE"]
  wrong: ["french guiana"]

- q: Who runs UNICEF?
  kind: text
  expected: ["United Nations"]
  right: ["the un"]
