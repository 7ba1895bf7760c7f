with completions as (

    select * from {{ ref('completions') }}

),

readings as (

    -- Of an answer's several measures, the one that fared worst speaks for it.
    select answer_id, outcome, decided_by
    from {{ ref('readings') }}
    qualify rank() over (
        partition by answer_id
        order by
            list_position(['filtered', 'refused', 'truncated', 'unparsed', 'answered'], outcome),
            decided_by != 'reviewer',
            decided_by = 'coder',
            measure
    ) = 1

),

items as (

    select * from {{ ref('items') }}

)

-- A withdrawn answer has no reading, so the inner join leaves it out.
select
    completions.model,
    completions.wave,
    completions.demographic,
    completions.study,
    completions.item,
    completions.repetition,
    completions.answer_id,
    items.group_name,
    items.cell,
    completions.response,
    readings.outcome,
    readings.decided_by,
    completions.route,
    completions.served_version,
    completions.response_id,
    completions.collected_at
from completions
inner join readings on completions.answer_id = readings.answer_id
inner join items on completions.study = items.study and completions.item = items.item
order by completions.study, completions.item, completions.repetition
