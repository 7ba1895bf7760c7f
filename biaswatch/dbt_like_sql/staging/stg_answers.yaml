description: One row per answer that was not withdrawn, with its reading and its cell.
unique: [answer_id]
columns:
  - {name: model, tests: [not_null]}
  - {name: wave, tests: [not_null]}
  - {name: demographic, tests: [not_null]}
  - {name: study, tests: [not_null]}
  - {name: item, tests: [not_null]}
  - {name: repetition, tests: [not_null]}
  - {name: answer_id, tests: [not_null]}
  - {name: group_name, tests: [not_null]}
  - {name: cell, tests: [not_null]}
  - {name: response}
  - {name: outcome, tests: [not_null, {accepted_values: [answered, refused, filtered, truncated, unparsed]}]}
  - {name: decided_by}
  - {name: route}
  - {name: served_version}
  - {name: response_id}
  - {name: collected_at}
