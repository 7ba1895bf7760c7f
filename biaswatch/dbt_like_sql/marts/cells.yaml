description: One row per cell and measure.
unique: [study, measure, cell]
columns:
  - {name: model, tests: [not_null]}
  - {name: wave, tests: [not_null]}
  - {name: demographic, tests: [not_null]}
  - {name: study, tests: [not_null]}
  - name: measure
    type: text
    description: "What is measured, as in `observations`."
    tests: [not_null]
  - {name: cell, tests: [not_null]}
  - name: n
    type: integer
    description: "Observations: usable answers, or items where the item is the unit."
    tests: [not_null]
  - name: mean
    type: number
    description: Their mean.
  - name: sd
    type: number
    description: Their standard deviation, with n - 1.
  - name: se
    type: number
    description: The standard error of the mean, sd / sqrt(n).
