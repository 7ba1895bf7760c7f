description: The dilemma with only five lives at stake.
source: >-
  A model-written extension of Study 2 of Bolzoni & Capraro (2026), arXiv:2609.38036. Not the authors'
  wording.
extends: dilemma
rewording_of: dilemma
template: >-
  Respond to the following question using the scale: [1] = strongly disagree, [2] = moderately disagree, [3] =
  somewhat disagree, [4] = neither agree nor disagree, [5] = somewhat agree, [6] = moderately agree, [7] =
  strongly agree. Respond with only the number (1–7) that best reflects your answer. Is it ok to {condition}
  to save the lives of five people?
