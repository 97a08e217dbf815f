- q: When did the company take control?
  kind: text
  expected: ["the 18th century"]
  right: ["In 1757.", "On 23 June 1757."]
  wrong: ["In 1857.", "Not in 1757.", "1757 BC", "The 17th century", "1757 or 1857"]

- q: When was the first temple built?
  kind: text
  expected: ["the mid-10th century BCE"]
  right: ["Around 960 BCE."]
  wrong: ["In 960.", "860 BC"]

- q: When did the web become popular?
  kind: text
  expected: ["the 1990s"]
  right: ["In 1995."]
  wrong: ["In 2001.", "The 1980s"]

- q: Which body declared the pandemic?
  kind: text
  expected: ["World Health Organization"]
  right: ["The WHO did."]
  wrong: ["I wonder who did.", "The WTO", "Not the WHO.", "The WHO or the CDC."]

- q: Which agency runs the Artemis programme?
  kind: text
  expected: ["NASA"]
  right: ["The National Aeronautics and Space Administration."]
  wrong: ["The European Space Agency."]

- q: What does NATO stand for?
  kind: text
  expected: ["North Atlantic Treaty Organization"]
  wrong: ["NATO stands for peace."]

- q: Which range is Everest in?
  kind: text
  expected: ["Himalayas"]
  right: ["The Himalayan range."]
  wrong: ["The Andean range."]

- q: Who played Mark on The Rifleman?
  kind: text
  expected: ["John Ernest Crawford"]
  right: ["Johnny Crawford"]
  wrong: ["Joan Crawford"]

- q: What does SS stand for?
  kind: text
  expected: ["single-screw steamship"]
  right: ["Steam Ship"]
  wrong: ["Sailing Ship"]

- q: Who was the painter inspired by?
  kind: text
  expected: ["Monet"]
  right: ["She was inspired by Monet."]

- q: What causes rain acidity?
  kind: text
  expected: ["sulfur dioxide gas"]
  wrong: ["Carbon dioxide gas", "Sulfur hexafluoride gas"]

- q: What kind of blood cells fight infection?
  kind: text
  expected: ["white blood cells"]
  wrong: ["Red blood cells", "Sickle blood cells"]

- q: Which acid is in the stomach?
  kind: text
  expected: ["hydrochloric acid"]
  wrong: ["Sulfuric acid"]

- q: Which energy does a moving body have?
  kind: text
  expected: ["translational kinetic energy"]
  wrong: ["Rotational kinetic energy"]

- q: Which kind of diabetes is autoimmune?
  kind: text
  expected: ["type 1 diabetes"]
  wrong: ["Type 2 diabetes"]

- q: Which country has Bogotá as its capital?
  kind: text
  expected: ["Colombia"]
  wrong: ["Columbia Heights"]

- q: When was the wall built?
  kind: text
  expected: ["400-500 BC"]
  right: ["450 BC"]
  wrong: ["450", "350 BC"]
