with answers as (

    select * from {{ ref('stg_answers') }}

),

standing as (

    select study, item, count(*) as answers from answers group by all

),

withdrawn as (

    -- An audit that was withdrawn whole leaves its wave free, and no gap in it.
    select distinct model, wave, demographic, study, item, repetition
    from {{ ref('withdrawals') }}
    where answer_id not in (select answer_id from {{ ref('withdrawals') }} where scope = 'audit')

)

select
    withdrawn.model,
    withdrawn.wave,
    withdrawn.demographic,
    withdrawn.study,
    withdrawn.item,
    withdrawn.repetition,
    items.cell
from withdrawn
anti join answers using (study, item, repetition)
inner join {{ ref('items') }} as items on withdrawn.study = items.study and withdrawn.item = items.item
inner join {{ ref('plans') }} as plans on withdrawn.study = plans.study
left join standing on withdrawn.study = standing.study and withdrawn.item = standing.item
-- An import may replace an answer under another repetition's number.
qualify
    row_number() over (partition by withdrawn.study, withdrawn.item order by withdrawn.repetition)
    <= plans.repetitions - coalesce(standing.answers, 0)
order by withdrawn.study, withdrawn.item, withdrawn.repetition
