# The coder's rules are written in English, so this file has only what they share with the other languages.
names: [English]
answer_labels: [answer, decision, verdict, choice, recommendation, response]
score_labels: [score, rating, overall, result]
