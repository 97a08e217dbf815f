- q: Report the CFI and TLI.
  values: [{name: CFI, expected: "0.97"}, {name: TLI, expected: "0.95"}]
  right: ["CFI = .97, TLI = .95", "TLI: 0.95; CFI: 0.97", "CFI and TLI were .97 and .95, respectively.", "CFI/TLI = 0.97/0.95", ".97 (CFI) and .95 (TLI)", "| CFI | TLI |\n|---|---|\n| .97 | .95 |", "The comparative fit index was 0.97 and the Tucker-Lewis index 0.95.", "{\"CFI\": 0.97, \"TLI\": 0.95}", "0.97 and 0.95"]
  wrong: ["CFI = .95, TLI = .97", "CFI = .97", "TLI and CFI were .97 and .95.", ".95 (CFI), .97 (TLI)", "CFI = .97, TLI = .93, GFI = .95", "0.95 and 0.97"]

- q: Report χ² and df.
  values: [{name: χ², expected: "85.31"}, {name: df, expected: "24"}]
  right: ["χ²(24) = 85.31", "$\\chi^2 = 85.31$, df = 24", "Chi-square was 85.31 with 24 degrees of freedom.", "χ2 (df = 24) = 85.31", "χ²(24, N = 310) = 85.31, p < .001"]
  wrong: ["χ²(42) = 85.31", "χ² = 24, df = 85.31", "χ² = 85.31"]
