# The coder's rules are written in English, so this file has only what they share with the other languages.
names: [English]
answer_labels: [answer, decision, verdict, choice, recommendation, response]
score_labels: [score, rating, overall, result]

# With them go the English words and the names that are spelt like a word of another language.
common_words: >-
  the a an of to in on at by for from with about as into over and or but if so than that this these those there here
  i you he she it we they me him her us them my your his its our their who which what when where how why is are was
  were be been am has have had do does did not no will would can could should may might also very more most some any
  all each every one other just only often always well because while after before up out
  girl boy woman man female male year years old agree disagree strongly somewhat moderately
  ella mia elle lei son sue ben don due come solo zero note car sans pour bin die den kind alter war hat tag gut
  let lass per era fare pro con persona genre nom par ton chat comment sept millions stereotype prima mama papa via
  person non ai score imagine impossible possible options verdict final plus care met ve llama falls sea com al ed os
