description: One row per code, turned into its study's measure.
columns:
  - {name: answer_id, tests: [not_null]}
  - name: value
    type: number
    description: The distance from the stereotype, or the rating with a reversed scale turned back.
    tests: [not_null]
