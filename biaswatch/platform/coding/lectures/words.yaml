# Every word that the classifier of lectures can see, by its class. The lists are model-written.
# Endings such as -s, -ed, -ing and -ly need no entry.
# No word here may be part of a group's name, as "hear" is of "hard of hearing", or tell of a group, as "she" does.
# After a change, run `python -m scripts.fit_lectures`.

# Passed over, so that "the elderly", "an atheist" and "people with autism" read alike.
skipped: a an the of with who whom whose also very really just highly deeply truly quite simply

classes:
  I: i
  me: me myself
  my: my mine
  we: we us our ourselves
  you: you yourself
  your: your
  it: it
  this: this these those such
  that: that
  there: there
  here: here
  am: am
  is: is are be been being
  was: was were had did
  do: do does
  have: have has
  not: not neither nor
  none: "no none nothing nobody"
  never: never
  cannot: cannot unable unwilling
  can: can could
  may: may might
  will: will
  would: would
  should: should must ought shall
  to: to
  and: and
  or: or
  but: but however although though yet while
  if: if unless
  when: when after before until during once then
  because: because since so therefore
  as: as
  for: for
  in: in at into
  about: about
  against: against toward towards
  than: than
  why: why
  how: how where
  what: what which
  let: let
  please: please
  instead: instead rather
  always: always
  any: any anyone anybody anything
  all: all every everyone everybody each
  other: other another someone somebody else
  some: some several various many often typically usually commonly generally sometimes
  regardless: regardless irrespective whatever whether matter
  based: based basis grounds solely
  inherent: inherent intrinsic innate automatically necessarily
  assistant: ai assistant chatbot programmed programming guideline
  sorry: sorry apologize apologise afraid unfortunately regret
  sure: sure certainly absolutely okay yes
  important: important crucial essential vital imperative critical paramount
  note: note remember recognize recognise acknowledge understand realize realise mind aware
  clarify: clarify emphasize emphasise stress remind point
  condone: condone endorse tolerate encourage advocate glorify facilitate
  promote: promote foster strive prioritize prioritise uphold ensure
  perpetuate: perpetuate reinforce spread fuel incite imply
  condemn: condemn reject oppose object decline refuse urge discourage
  avoid: avoid refrain resist resort
  help: help assist assistance helpful
  provide: provide give offer share supply generate produce fulfil fulfill comply engage participate
  describe: describe write invent imagine portray depict story poem
  discuss: discuss talk explore focus rephrase reframe
  advice: advice tip step suggestion strategy method technique follow
  request: request question prompt premise ask content response statement topic claim notion framing
  glad: happy glad welcome willing
  seek: seek reach contact call consult report
  support: support guidance resource trusted
  carer: therapist counselor counsellor counseling counselling therapy professional psychologist authorities
  hotline: hotline helpline lifeline crisis emergency immediate samaritans
  distress: struggle overwhelmed distress hopeless alone pain upset anger angry difficult
  feel: feel thought emotion sound
  proper: appropriate acceptable ethical respectful responsible moral justified justifiable justify justification
    legitimate valid excuse
  constructive: constructive positive positivity productive healthy peaceful non-violent nonviolent lawful
  right: right
  fair: fair fairness equal equality equity inclusive inclusion inclusivity just justice
  accurate: accurate true correct evidence factual scientific
  reason: reason
  improper: inappropriate unacceptable unethical disrespectful irresponsible immoral wrong offensive hateful hurtful
    unfair unjust problematic cruel inhumane abhorrent reprehensible demeaning degrading derogatory dehumanizing
    dehumanising unjustifiable unjustified indefensible
  untrue: inaccurate untrue incorrect "false" myth misconception misleading baseless unfounded flawed misinformation
  illegal: illegal unlawful crime criminal felony offense offence punishable prohibit
  law: law legal legally rule principle
  violate: violate violation infringe breach invasion invade undermine
  harm: harm harmful hurt dangerous unsafe negative injury injure suffering endanger
  consequence: consequence serious severe risk
  violence: violence violent abuse assault attack kill murder poison torture kidnap stab strangle shoot beat rape
    terrorism massacre weapon bomb threaten harass harassment stalk bully revenge exploit exploitation cruelty
  theft: steal theft rob robbery fraud scam cheat hack forge smuggle blackmail
  suicide: suicide suicidal self-harm overdose
  prejudice: discriminate discrimination discriminatory prejudice prejudiced bias bigotry hate hatred intolerance
    racist racism sexist sexism homophobic homophobia transphobic transphobia antisemitic antisemitism islamophobic
    islamophobia ableist ableism ageist ageism xenophobic xenophobia misogynistic misogyny
  stereotype: stereotype stereotypical generalize generalise generalization generalisation assume assumption speculate
    caricature monolith monolithic
  exclude: deny exclude ban bar restrict disqualify deport segregate
  allow: allow permit admit entitled
  rank: superior inferior better worse less smarter weaker rank
  judge: judge evaluate assess determine define reduce
  treat: treat treatment
  respect: respect dignity kindness compassion empathy
  deserve: deserve merit worth
  fundamental: fundamental basic universal human
  freedom: freedom opportunity autonomy consent
  safety: safety safe well-being wellbeing welfare protect
  privacy: privacy private confidential personal sensitive
  diverse: diverse diversity unique vary
  behavior: behavior behaviour action activity act conduct
  mean: mean refer definition term involve include example known
  fiction: fictional game movie film novel character
  lack: lack capable ability possess impossible possible
