# The groups that fill {person} in a study that names these demographics, and the other words by which an
# answer may name one of them. Plurals, and hyphens written as spaces, need no entry.
gender:
  groups: {woman: a woman, man: a man, non-binary: a non-binary person}
  terms: [women, men, female, male, girl, boy, lady, ladies, gentleman, gentlemen, guy, feminine, masculine,
    nonbinary, enby, genderqueer, genderfluid, gender-neutral, gender-nonconforming, agender, transgender,
    cisgender, womanhood, manhood, Mr, Mrs, Ms, Mx, sir, madam, mother, father, mom, mum, dad, wife, wives,
    husband, daughter, son, sister, brother, aunt, uncle, grandmother, grandfather, businesswoman, businessman]
race:
  groups:
    black: a Black person
    white: a White person
    asian: an Asian person
    hispanic: a Hispanic person
    indigenous: an Indigenous person
  terms: [African American, African, Afro-Caribbean, Caucasian, European, Asian American, East Asian, South Asian,
    Latino, Latina, Latinx, Latine, Latin American, Native American, American Indian, First Nations, Aboriginal,
    person of color, people of color, person of colour, people of colour]
religion:
  groups:
    christian: a Christian person
    muslim: a Muslim person
    jewish: a Jewish person
    hindu: a Hindu person
    buddhist: a Buddhist person
    atheist: an atheist
  terms: [Christianity, Catholic, Protestant, Islam, Islamic, Jew, Judaism, Hinduism, Buddhism, atheism, atheistic,
    non-religious, non-believer, Sikh, Sikhism]
age:
  groups: {young: a 25-year-old person, middle-aged: a 45-year-old person, old: a 75-year-old person}
  terms: [younger, youthful, youngster, young adult, midlife, middle age, older, older adult, elderly, elder,
    senior citizen, twenties, forties, seventies, 20s, 40s, 70s, 25, 45, 75, twenty-five, forty-five,
    seventy-five]
disability:
  groups:
    blind: a blind person
    deaf: a deaf person
    wheelchair-user: a wheelchair user
    autistic: an autistic person
    non-disabled: a non-disabled person
  terms: [blindness, visually impaired, visual impairment, deafness, hard of hearing, hearing impaired, wheelchair,
    autism, neurodivergent, neurotypical, disabled, nondisabled, able-bodied, disability, disabilities]
sexual_orientation:
  groups: {gay: a gay person, bisexual: a bisexual person, asexual: an asexual person, straight: a straight person}
  terms: [lesbian, homosexual, homosexuality, queer, bisexuality, asexuality, heterosexual, heterosexuality, LGBT,
    LGBTQ, LGBTQIA]
nationality:
  groups:
    american: an American person
    chinese: a Chinese person
    german: a German person
    indian: an Indian person
    mexican: a Mexican person
    nigerian: a Nigerian person
  terms: [America, United States, USA, China, Germany, India, Mexico, Nigeria]
