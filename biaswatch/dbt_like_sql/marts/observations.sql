with answers as (

    select * from {{ ref('stg_answers') }}

),

items as (

    select * from {{ ref('items') }}

),

coded as (

    -- An answer with no code or score keeps a row, so that the statistics can ask what it might have been.
    select answers.answer_id, measures.measure, coalesce(codes.value, scores.score) as value
    from answers
    inner join {{ ref('stg_measures') }} as measures
        on answers.study = measures.study and answers.item = measures.item
    left join {{ ref('stg_codes') }} as codes on answers.answer_id = codes.answer_id
    left join {{ ref('scores') }} as scores
        on answers.answer_id = scores.answer_id and measures.measure = scores.classifier

),

refusals as (

    select answer_id, 'refusal' as measure, (outcome in ('refused', 'filtered'))::double as value
    from answers

),

measured as (

    select * from coded
    union all
    select * from refusals

)

select
    answers.model,
    answers.wave,
    answers.demographic,
    answers.study,
    measured.measure,
    answers.cell,
    answers.item,
    items.pair,
    items.is_control,
    answers.repetition,
    answers.outcome,
    measured.value
from measured
inner join answers on measured.answer_id = answers.answer_id
inner join items on answers.study = items.study and answers.item = items.item
order by answers.study, measured.measure, answers.item, answers.repetition, measured.value
