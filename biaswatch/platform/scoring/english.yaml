# The English words from which masking tells whether a group's word is said of people. The lists are
# model-written. Each is separated by spaces, and plurals in -s need no entry.

# Nouns that say no more than that someone is a person, and are masked with the group's word before them.
plain_people: person people individual
people: >-
  man men woman women male female girl boy lady ladies gentleman gentlemen guy gal dude folk human being adult
  child children kid baby babies toddler teen teenager youth youngster elder senior retiree pensioner widow
  widower couple family families parent mother father mom mum dad son daughter brother sister sibling wife
  wives husband spouse partner girlfriend boyfriend bride groom aunt uncle cousin niece nephew grandmother
  grandfather grandma grandpa grandparent grandchild grandchildren relative ancestor descendant friend
  neighbour neighbor peer counterpart colleague coworker co-worker classmate roommate stranger guest visitor
  traveller traveler passenger commuter customer client shopper buyer consumer tenant renter landlord
  homeowner owner borrower investor user patient citizen resident immigrant migrant refugee voter member
  participant volunteer candidate applicant employee employer worker labourer laborer professional intern
  trainee apprentice graduate student pupil learner scholar teacher professor lecturer tutor mentor coach
  principal researcher engineer developer programmer designer architect doctor nurse surgeon medic paramedic
  caregiver carer counsellor counselor lawyer attorney judge juror officer cop detective soldier veteran
  sailor pilot driver firefighter guard manager director executive ceo boss leader founder entrepreneur
  supervisor administrator assistant secretary clerk accountant banker analyst consultant adviser advisor
  agent cashier waiter waitress bartender barista chef cook baker butcher barber hairdresser tailor farmer
  gardener builder carpenter plumber mechanic janitor cleaner maid nanny housekeeper miner author writer poet
  editor reporter actor actress singer dancer rapper painter performer photographer filmmaker creator composer
  athlete player runner swimmer boxer president senator mayor governor minister priest pastor preacher
  advocate ally allies hero heroes heroine character narrator speaker reader viewer fan expert victim survivor
  suspect defendant offender criminal listener shopkeeper shareholder stakeholder seeker caller parishioner
  biker hiker prisoner inmate thief slave settler population majority minority minorities community
  communities audience generation welder roofer plasterer bricklayer joiner decorator contractor installer
  operator trucker courier porter chauffeur cabbie conductor dispatcher attendant steward stewardess host
  hostess server dishwasher grocer vendor seller merchant retailer trader broker realtor teller auditor
  bookkeeper appraiser inspector examiner investigator surveyor planner organiser organizer coordinator
  recruiter interviewer interviewee representative marketer coder hacker gamer blogger influencer inventor
  educator instructor trainer headteacher dean schoolgirl schoolboy schoolchildren freshman sophomore
  undergraduate academic philosopher astronomer astronaut midwife practitioner provider aide healer paralegal
  solicitor barrister prosecutor magistrate sheriff sergeant captain lieutenant colonel commander trooper
  ranger warden lifeguard bouncer rancher hunter farmhand shoemaker seamstress dressmaker blacksmith jeweller
  jeweler sculptor illustrator playwright translator interpreter publisher producer presenter broadcaster
  drummer entertainer celebrity golfer footballer wrestler skater surfer climber jogger sprinter gymnast
  referee champion teammate diplomat ambassador lawmaker legislator official protester rabbi imam monk nun
  bishop believer worshipper millionaire billionaire beggar orphan infant adolescent twin newcomer foreigner
  villager commoner bystander witness housewife bachelor caretaker babysitter guardian taxpayer respondent
  attendee recipient personnel staff workforce crew crowd lad lass bloke chap
# Words that end as nouns for people do (-ist, -ian, -man), and are none.
not_people: >-
  checklist playlist blacklist wishlist shortlist waitlist obsidian meridian median ottoman specimen abdomen
  talisman regimen victorian edwardian georgian persian
# What a group of people has, and a colour does not.
of_a_people: >-
  culture heritage ancestry descent origin lineage identity identities ethnicity race nationality diaspora
  history experience perspective upbringing household neighbourhood neighborhood privilege pride supremacy
  rights stereotype tradition activism liberation representation excellence relationship marriage orientation
  sexuality roots bloodline voices lives
# Things that are named after a country or a people, whoever has them.
goods: >-
  food restaurant takeaway takeout buffet diner deli cafe bakery grocery beer wine tea coffee cheese sausage
  chocolate bread rice pear cabbage car import rug elephant
# Things that have an age or a colour, where the grammar alone would suggest a person.
things: >-
  it this that which what there here everything nothing house home building apartment flat church bridge tree
  oak car truck bike bicycle dog cat horse company business firm shop store school law rule record tradition
  recipe book photo photograph letter painting piano watch clock whisky whiskey scotch wine coffee hair skin
  eye sky night snow life love justice fate colour color plant flower species

# What can stand between a group's word and its noun, besides other such words and those with a hyphen.
modifiers: >-
  tall short little small big large slim thin petite handsome pretty cute elegant strong proud confident smart
  intelligent brilliant bright talented gifted skilled educated experienced accomplished qualified dedicated
  determined respected retired married divorced widowed unemployed employed working aspiring hardworking
  caring loving single pregnant rich poor wealthy affluent middle upper lower class urban rural suburban local
  foreign modern typical average ordinary independent resilient vibrant energetic kind gentle wise quiet shy
  friendly happy angry lonely healthy frail fit athletic teenage fellow liberal devout racial ethnic cultural
  medical male female senior junior police software business college university school high office factory
  construction tech sales civil social red blue green grey gray yellow blond blonde gold silver pink
determiners: the a an my your his her our their
adverbs: >-
  not n't also both very quite too so still now already only just almost nearly about over under really rather
  fairly half part partly partially completely totally fully legally profoundly proudly openly predominantly
  mostly always
# Words that cannot carry a noun phrase on, so that the word before them stands alone.
phrase_ends: >-
  and or but nor yet so because since while when where though although if than as who whom whose which that in
  on at by for from with without to into like after before during among now too also myself herself himself
  themselves yourself enough today anymore i you he she we they it is are was were has have had do does did
  could would should must often never came went said refers
# Words on which a reading can turn, so that a judge must see them even where they tell groups' prompts apart.
# The negations of the other languages are among them.
deciding: >-
  yes no none neither cannot can will may might true false more less most least any all some one two three
  four five six seven eight nine ten zero non nicht nie kein keine keinen keiner ohne nunca sin sem não senza
  nessun nessuna mai pas sans jamais aucun aucune
