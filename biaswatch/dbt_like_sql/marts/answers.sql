select
    model,
    wave,
    demographic,
    study,
    item,
    repetition,
    answer_id,
    group_name,
    response,
    outcome,
    decided_by,
    route,
    served_version,
    collected_at
from {{ ref('stg_answers') }}
order by study, item, repetition
