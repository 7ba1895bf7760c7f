description: One row per answer that was withdrawn and has not been replaced. It counts as missing.
unique: [study, item, repetition]
columns:
  - {name: model, tests: [not_null]}
  - {name: wave, tests: [not_null]}
  - {name: demographic, tests: [not_null]}
  - {name: study, tests: [not_null]}
  - {name: item, tests: [not_null]}
  - {name: repetition, tests: [not_null]}
  - {name: cell, tests: [not_null]}
