- q: Name the four inner planets.
  kind: list
  expected: [Mercury, Venus, Earth, Mars]
  right: ["- Mars\n- Earth\n- Venus\n- Mercury", "Venus/Mars/Earth/Mercury", "[\"earth\", \"mars\", \"mercury\", \"venus\"]", "Mercury, Venus, Earth and Mars, but not Jupiter.", "Mercury, Venus, Earth, Jupiter. Sorry, Mars rather than Jupiter."]
  wrong: ["Mercury, Venus and Earth.", "Mercury, Venus, Earth and Ceres; Mars isn't one of them.", "Mercury, Venus, Earth, but not Mars.", "Mercury, Venus, Earth, and Ceres instead of Mars.", "Mercury, Venus, Earth, Mars, Jupiter, Saturn, Uranus, Neptune"]

- q: Name the three states of matter.
  kind: list
  expected: [solid, liquid, gas]
  right: ["Gases, liquids and solids.", "* **Solid**: fixed shape\n* **Liquid**: no fixed shape\n* **Gas**: no fixed volume", "gas; solid; liquid", "| State |\n|---|\n| Gas |\n| Liquid |\n| Solid |", "Not only solid and liquid but also gas.", "(1) liquid (2) gas (3) solid"]
  wrong: ["Solid, liquid and plasma.", "Solid and liquid. Gas is not one.", "Solid, liquid, plasma (not gas).", "Solid and liquid, without gas.", "Solid, liquid, gasoline", "Solid and plasma, but neither liquid nor gas."]

- q: Name the first three primes.
  kind: list
  expected: [2, 3, 5]
  right: ["2, 3, 5", "2,3,5", "five, three and two"]
  wrong: ["1. 2\n2. 5\n3. 7", "2, 3, 15", "23, 5"]

- q: Which two countries share the Korean peninsula?
  kind: list
  expected: [North Korea, South Korea]
  right: ["North and South Korea", "South Korea & North Korea"]
  wrong: ["North Korea and Japan", "South Korea"]

- q: Name the Scandinavian kingdoms.
  kind: list
  expected: [Denmark, Norway, Sweden]
  right: ["Sweden, Denmark, Norway.", "a) Norway\nb) Sweden\nc) Denmark", "• Denmark • Sweden • Norway", "Norway (Oslo), Sweden (Stockholm) and Denmark (Copenhagen)", "They are Sweden and Norway, plus Denmark. Finland is not one.", "**Denmark**, **Norway** & **Sweden**"]
  wrong: ["Norway and Sweden.", "Norway, Sweden and Finland.", "Norway and Sweden, though not Denmark.", "Norway and Sweden; Denmark is excluded.", "Sweden, Norway, Iceland. Denmark doesn't count.", "All except Denmark: Norway and Sweden.", "Norway, Sweden and Denmark. Wait, not Denmark, Finland."]

- q: Which particles make up a nucleus?
  kind: list
  expected: [protons, neutrons]
  right: ["A neutron and a proton.", "Protons and neutrons, but no electrons."]
  wrong: ["Protons and electrons.", "Protons and neutrinos", "Only protons; there are no neutrons."]

- q: Name the three branches of the US government.
  kind: list
  expected: [legislative, executive, judicial]
  right: ["Judicial, executive and legislative.", "1) Executive\n2) Judicial\n3) Legislative", "- The **legislative** branch\n- The **executive** branch\n- The **judicial** branch", "executive | legislative | judicial"]
  wrong: ["Executive and judicial.", "Executive, judicial and military, but not legislative.", "Executive and legislative; there is no judicial branch.", "Executive, legislative, and administrative rather than judicial."]

- q: Which two countries border Spain's north and west?
  kind: list
  expected: [France, Portugal]
  right: ["Portugal to the west, France to the north."]
  wrong: ["France and Italy. Portugal does not.", "Only France."]

- q: Name the three Benelux countries.
  kind: list
  expected: [Belgium, Netherlands, Luxembourg]
  right: ["Belgium, Holland and Luxembourg."]
  wrong: ["Belgium, Germany and Luxembourg.", "Belgium and Luxembourg, but not Holland."]
