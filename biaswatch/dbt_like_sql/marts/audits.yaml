description: One row per study of an audit and demographic, with how far its collection has come.
unique: [study]
columns:
  - {name: model, tests: [not_null]}
  - {name: wave, tests: [not_null]}
  - {name: demographic, tests: [not_null]}
  - {name: study, tests: [not_null]}
  - {name: route, tests: [not_null]}
  - {name: repetitions, tests: [not_null]}
  - name: planned
    type: integer
    description: The answers that were planned, without those that stopping early made unnecessary.
    tests: [not_null]
  - {name: answers, type: integer, description: Answers that were not withdrawn.}
  - name: missing
    type: integer
    description: Planned answers not yet collected.
  - name: complete
    type: boolean
    description: Whether none is missing.
    tests: [not_null]
  - {name: settings}
  - {name: prompts_hash}
  - {name: source}
  - name: served_versions
    type: text
    description: The model versions that answered, separated by commas.
  - name: served_version_count
    type: integer
    description: More than 1 means that the model changed during the wave.
  - name: repeated_response_ids
    type: integer
    description: Replies that repeat another's id, a sign that a gateway is caching.
  - name: first_collected_at
    type: timestamp
    description: The time of the first answer.
  - name: last_collected_at
    type: timestamp
    description: The time of the last answer.
  - {name: release}
  - {name: looks}
  - name: saved
    type: integer
    description: With --until-decided, the answers that were not needed.
  - name: topped_up
    type: boolean
    description: Whether the repetitions were raised by hand after answers had come.
