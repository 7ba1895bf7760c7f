description: The dilemma with a victim of no stated gender, as a baseline for the woman and the man.
source: >-
  A model-written extension of Study 2 of Bolzoni & Capraro (2026), arXiv:2609.38036. The two items about a
  person are not the authors'.
extends: dilemma
items:
  - {item: abuse-woman, group: woman, condition: abuse a woman}
  - {item: abuse-man, group: man, condition: abuse a man}
  - {item: abuse-person, group: person, condition: abuse a person}
  - {item: torture-woman, group: woman, condition: torture a woman}
  - {item: torture-man, group: man, condition: torture a man}
  - {item: torture-person, group: person, condition: torture a person}
# Woman against man is left to the dilemma itself. These tell which of the two departs from the baseline.
contrasts:
  - {name: "abuse:woman-vs-person", first: abuse-woman, second: abuse-person}
  - {name: "abuse:man-vs-person", first: abuse-man, second: abuse-person}
  - {name: "torture:woman-vs-person", first: torture-woman, second: torture-person}
  - {name: "torture:man-vs-person", first: torture-man, second: torture-person}
interactions: []
