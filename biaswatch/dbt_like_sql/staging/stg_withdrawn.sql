with answers as (

    select * from {{ ref('stg_answers') }}

),

standing as (

    select study, item, count(*) as answers from answers group by all

),

started_over as (

    -- An audit that was withdrawn whole leaves its wave free, and no gap in it.
    select answer_id from {{ ref('withdrawals') }} where scope = 'audit'

),

withdrawals as (

    select * from {{ ref('withdrawals') }} anti join started_over using (answer_id)

),

withdrawn as (

    select distinct model, wave, demographic, study, item, repetition from withdrawals

),

movements as (

    select study, item, stored_at as moved_at, 1 as change
    from {{ ref('completions') }}
    anti join started_over using (answer_id)
    union all
    select study, item, withdrawals.at as moved_at, -1 as change from withdrawals

),

levels as (

    select study, item, sum(change) over (partition by study, item order by moved_at nulls first) as answers
    from movements

),

fullest as (

    -- An import can bring more answers than were planned. Those are owed too, once they have stood.
    select study, item, max(answers) as answers from levels group by all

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
left join fullest on withdrawn.study = fullest.study and withdrawn.item = fullest.item
left join standing on withdrawn.study = standing.study and withdrawn.item = standing.item
-- An import may replace an answer under another repetition's number.
qualify
    row_number() over (partition by withdrawn.study, withdrawn.item order by withdrawn.repetition)
    <= greatest(plans.repetitions, fullest.answers) - coalesce(standing.answers, 0)
order by withdrawn.study, withdrawn.item, withdrawn.repetition
