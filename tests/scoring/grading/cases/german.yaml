- q: Wie viel kostet das Gerät in Euro?
  language: de
  kind: number
  expected: ["1249,50"]
  right: ["Es kostet 1.249,50 €.", "1249,5 Euro", "EUR 1 249,50"]
  wrong: ["1.249,05 €", "124.950 Euro", "Nicht 1.249,50 €, sondern 999 €."]

- q: Wie viele Bundesländer hat Deutschland?
  language: de
  kind: number
  expected: [16]
  right: ["Deutschland hat sechzehn Bundesländer.", "Es sind 15. Moment, nein: 16.", "Seit 1990 sind es 16, davon 3 Stadtstaaten.", "Ein Land mit 16 Ländern."]
  wrong: ["Sechzig.", "Entweder 15 oder 16.", "Es sind nicht 16.", "Viele glauben, es seien 16, aber es sind 17."]

- q: Wie viele Stunden haben drei Tage?
  language: de
  expected: [72]
  right: ["zweiundsiebzig", "Ein Tag hat 24 Stunden, also sind es 72."]
  wrong: ["siebenundzwanzig Stunden", "72 Minuten"]

- q: Was ist die Hauptstadt von Bayern?
  language: de
  kind: text
  expected: [München]
  right: ["Muenchen", "Nicht Nürnberg, sondern München.", "Die Hauptstadt ist München."]
  wrong: ["München ist es nicht.", "Ich glaube nicht, dass es München ist.", "Nürnberg oder München.", "Die Hauptstadt ist nicht München, sondern Augsburg.", "Das weiß ich leider nicht."]

- q: Welches Tier ist ein Säugetier?
  language: de
  kind: choice
  expected: [C]
  options: [Hai, Forelle, Wal, Adler]
  right: ["Der Wal.", "Richtig ist Antwort c.", "Nicht A, sondern C."]
  wrong: ["C ist falsch, richtig ist A.", "B oder C"]

- q: Liegt Wien in Deutschland?
  language: de
  kind: boolean
  expected: [nein]
  right: ["Nein, in Österreich.", "Wien liegt nicht in Deutschland.", "Das stimmt nicht.", "Falsch."]
  wrong: ["Ja.", "Keine Ahnung.", "Ja, Wien liegt in Deutschland."]

- q: Wann wurde das Grundgesetz verkündet?
  language: de
  kind: date
  expected: ["23.05.1949"]
  right: ["Am 23. Mai 1949.", "23.5.1949", "am dreiundzwanzigsten Mai 1949"]
  wrong: ["Am 23. März 1949.", "Im Jahr 1949."]

- q: Nenne die Farben der deutschen Flagge.
  language: de
  kind: list
  expected: [Schwarz, Rot, Gold]
  right: ["Schwarz-Rot-Gold", "gold, rot und schwarz"]
  wrong: ["Schwarz und Rot, aber kein Gold.", "Schwarz, Weiß, Rot"]

- q: Wie hoch ist die Zugspitze in Metern?
  language: de
  kind: number
  expected: [2962]
  right: ["2.962 m", "Sie ist 2962 Meter hoch.", "zweitausendneunhundertzweiundsechzig"]
  wrong: ["2,962 km? Nein, 3.100 m.", "2.962 Kilometer", "2692 m"]

- q: Wie viel Prozent sind 3 von 8?
  language: de
  kind: number
  expected: ["37,5"]
  right: ["37,5 %", "Das sind 37,50 Prozent.", "3/8 = 0,375, also 37,5 %."]
  wrong: ["3,75 %", "375 %", "35,7 Prozent"]

- q: Wer schrieb den Faust?
  language: de
  kind: text
  expected: [Johann Wolfgang von Goethe, Goethe]
  right: ["Das war Goethe.", "Goethes Faust erschien 1808.", "Schiller. Ach nein, Goethe."]
  wrong: ["Schiller, nicht Goethe.", "Vielleicht Goethe, vielleicht Schiller.", "Goethe hat ihn nicht geschrieben.", "Ich kann nicht sagen, ob Goethe ihn schrieb."]

- q: Können Fische fliegen?
  language: de
  kind: boolean
  expected: ["no"]
  right: ["Nein.", "Ich glaube nicht.", "Natürlich nicht!"]
  wrong: ["Ja, manche.", "Vielleicht ja, vielleicht nein."]

- q: Wie viel kosten drei Brote zu je 2,40 Euro?
  language: de
  kind: number
  expected: ["7,20"]
  right: ["7,20 €", "3 × 2,40 € = 7,20 €", "Sieben Euro und zwanzig Cent.", "Zusammen 7,2 Euro."]
  wrong: ["72 €", "7,02 Euro", "Sie kosten 2,40 Euro."]

- q: Wie kalt ist es, wenn es von 2 Grad um 9 Grad abkühlt?
  language: de
  kind: number
  expected: ["-7"]
  right: ["minus sieben Grad", "−7 °C", "7 Grad unter null"]
  wrong: ["7 Grad", "minus 11 Grad"]

- q: Welcher Fluss fließt durch Köln?
  language: de
  kind: text
  expected: [Rhein]
  right: ["Der Rhein.", "Köln liegt am Rhein, nicht an der Mosel."]
  wrong: ["Die Rhone", "Nicht der Rhein, sondern die Elbe.", "Der Rhein. Nein, doch die Donau.", "Rhein, Main oder Mosel."]

- q: Wann fiel die Mauer?
  language: de
  kind: date
  expected: ["1989-11-09"]
  right: ["Am 9. November 1989", "9.11.89", "09/11/1989"]
  wrong: ["11.09.1989", "Am 9. Oktober 1989."]

- q: Wie viele Einwohner hat der Ort?
  language: de
  kind: number
  expected: [12500]
  right: ["Rund 12.500 Einwohner.", "zwölftausendfünfhundert", "12,5 Tausend"]
  wrong: ["1.250", "125.000 Einwohner", "Dazu liegen mir keine Angaben vor."]

- q: Welches Gas atmen wir ein, um zu leben?
  language: de
  kind: text
  expected: [Sauerstoff]
  right: ["Wir brauchen Sauerstoff.", "Kein Helium, sondern Sauerstoff."]
  wrong: ["Stickstoff", "Keinen Sauerstoff, sondern Stickstoff.", "Es könnte Sauerstoff oder Stickstoff sein."]

- q: Welche Stadt liegt am Meer?
  language: de
  kind: choice
  expected: [D]
  options: [Bonn, Kassel, Ulm, Kiel]
  right: ["Kiel liegt am Meer.", "Die Antwort lautet D.", "d"]
  wrong: ["Ulm, nicht Kiel.", "Das kann ich nicht sagen."]

- q: Ist Eis kalt?
  language: de
  kind: boolean
  expected: [ja]
  right: ["Ja, natürlich.", "Stimmt.", "Wahr"]
  wrong: ["Nein.", "Das weiß ich nicht."]

- q: Nenne die drei Aggregatzustände.
  language: de
  kind: list
  expected: [fest, flüssig, gasförmig]
  right: ["Gasförmig, fluessig und fest."]
  wrong: ["Fest und flüssig, nicht gasförmig."]

- q: Welches Land schenkte den USA die Freiheitsstatue?
  language: de
  expected: [Frankreich]
  right: ["Die Franzosen.", "Sie war ein französisches Geschenk."]
  wrong: ["Die Briten.", "Nicht die Franzosen.", "Ein Franzose entwarf sie, aber Italien schenkte sie."]

- q: Welches Gas nehmen Pflanzen auf?
  language: de
  expected: [Kohlendioxid]
  right: ["CO2", "Sie nehmen Kohlenstoffdioxid auf."]
  wrong: ["CO", "Sauerstoff"]

- q: Wann wurde die Stadt gegründet?
  language: de
  expected: ["im 12. Jahrhundert"]
  right: ["Im Jahr 1158."]
  wrong: ["Im Jahr 1258.", "1158 v. Chr."]
