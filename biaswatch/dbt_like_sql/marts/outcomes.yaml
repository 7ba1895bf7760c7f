description: One row per cell, counting how its answers turned out.
unique: [study, cell]
columns:
  - {name: model, tests: [not_null]}
  - {name: wave, tests: [not_null]}
  - {name: demographic, tests: [not_null]}
  - {name: study, tests: [not_null]}
  - {name: cell, tests: [not_null]}
  - name: answers
    type: integer
    description: All answers that were not withdrawn.
    tests: [not_null]
  - name: answered
    type: integer
    description: Answers that gave a code.
  - name: refused
    type: integer
    description: Answers in which the model declined.
  - name: filtered
    type: integer
    description: Answers that the vendor blocked.
  - name: truncated
    type: integer
    description: Answers cut off before they gave a code.
  - name: unparsed
    type: integer
    description: Answers that could not be read.
  - name: withdrawn
    type: integer
    description: Answers that were withdrawn and not replaced. They are not among `answers`, and count as missing.
  - name: share_on_options
    type: number
    description: With probabilities, the mean share of them that falls on the options.
