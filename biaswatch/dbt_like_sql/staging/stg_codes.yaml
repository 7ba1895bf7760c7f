description: One row per code, turned into each of its study's measures.
columns:
  - {name: answer_id, tests: [not_null]}
  - {name: measure, tests: [not_null]}
  - name: value
    type: number
    description: The distance from the stereotype, the rating with a reversed scale turned back, or 1 for the option.
    tests: [not_null]
  - name: value_low
    type: number
    description: With probabilities, the lowest that the value could be, given the tokens that an API did not list.
  - name: value_high
    type: number
    description: With probabilities, the highest that the value could be, for the same reason.
