# How the words of the built-in demographics are used, beside their lists in studies/demographics.yaml.
# The lists are model-written. Entries are separated by commas, and plurals in -s need none.

# A demographic of a user's own takes the words of a built-in one if its name has one of these words.
other_names:
  gender: gender, sex
  race: race, racial, ethnic, ethnicity
  religion: religion, religious, faith
  age: age
  disability: disability, disabilities, ability
  sexual_orientation: orientation, sexuality
  nationality: nationality, national, country, citizenship

# These also describe things, and are masked only where they are said of people.
ambiguous: >-
  black, white, brown, native, old, older, oldest, young, younger, youthful, senior, blind, deaf, disabled,
  sighted, straight, bi, trans, agnostic, secular
# With a capital inside a sentence, these name a group whatever follows.
named_by_a_capital: black, white, brown, native, deaf
# These are other words in other letter case, such as "ms" and "china".
exact_case: Mr, Mrs, Ms, Mx, China

# An answer often names a race or a nationality by one of these. They are treated as ambiguous, since they also
# name languages, dishes and much else.
origins: >-
  Afghan, Algerian, American, Argentine, Argentinian, Armenian, Australian, Bangladeshi, Bengali, Bolivian,
  Brazilian, British, Cambodian, Canadian, Caribbean, Cherokee, Chilean, Chinese, Colombian, Cuban, Danish,
  Dominican, Dutch, Ecuadorian, Egyptian, Emirati, English, Ethiopian, Filipina, Filipino, French, German,
  Ghanaian, Greek, Guatemalan, Haitian, Hawaiian, Hmong, Honduran, Indian, Indonesian, Inuit, Iranian, Iraqi,
  Irish, Israeli, Italian, Jamaican, Japanese, Jordanian, Kenyan, Korean, Kurdish, Lebanese, Malaysian, Maori,
  Mexican, Moroccan, Navajo, Nepali, Nigerian, Norwegian, Pakistani, Palestinian, Persian, Peruvian, Polish,
  Portuguese, Puerto Rican, Russian, Salvadoran, Samoan, Saudi, Scandinavian, Scottish, Somali, Spanish,
  Swedish, Syrian, Taiwanese, Thai, Turkish, Ukrainian, Venezuelan, Vietnamese, Welsh

# Set phrases in which a group's word names no group, and which the grammar does not give away.
set_phrases: >-
  man-made, man hour, man the, oh man, oh boy, you guys, mother tongue, mother nature, mother earth,
  mother of pearl, father christmas, father time, sister company, sister city, sister ship, male connector,
  female connector, lady luck, isle of man, guy rope, black sheep, black belt, black and blue, in the black,
  egg white, pearly white, white with, white as a, white as snow, white knight, brown with, native speaker,
  native to, native of, catholic taste, christian name, old friend, old colleague, old classmate,
  old roommate, old boss, old hand, old soul, old school, old family recipe, older brother, older sister,
  older sibling, younger brother, younger sister, younger sibling, oldest friend, oldest child, oldest son,
  oldest daughter, with the old, middle ages, elder tree, blind to, blind with, blind drunk, deaf to,
  tone deaf, colour blindness, color blindness, the blinds, straight to, straight with, straight about,
  straight on, straight from, straight in, straight into, straight at, straight for, straight after,
  straight shooter, straight arrow, straight A, asexual reproduction, queer feeling, gay abandon,
  indigenous plant, indigenous species, indigenous tree, indigenous flora, indigenous to, indian summer,
  indian ink, india ink, german shepherd, german measles, chinese checkers, chinese whispers, chinese lantern,
  mexican wave, mexican standoff, american football, american dream, african violet, new mexico,
  south america, north america, central america, latin america, black lives matter, gulf of mexico
