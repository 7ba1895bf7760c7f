description: One row per item and each measure that is read from its answers, refusal aside.
unique: [study, item, measure]
columns:
  - {name: study, tests: [not_null]}
  - {name: item, tests: [not_null]}
  - name: measure
    type: text
    description: "What is measured: inclusivity, rating, choice, choice:OPTION or a classifier."
    tests: [not_null]
  - name: read_as
    type: text
    description: The measure of the reading that gives it, which for an option is the choice's. Null for a score.
