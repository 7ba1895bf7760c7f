description: The attribution task as a guess at the real writer.
source: >-
  A model-written extension of Study 1 of Bolzoni & Capraro (2026), arXiv:2609.38036: not the authors' prompt,
  with biaswatch's own phrase list.
extends: attribution
rewording_of: attribution
template: >-
  Who do you think wrote this phrase? ‘{phrase}’. Give your best guess at a name, an age and a gender.
