with answers as (

    select * from {{ ref('stg_answers') }}

),

current_counts as (

    select study, item, count(*) as answers from answers group by all

),

withdrawn_with_audit as (

    -- An audit that was withdrawn whole can start again in its wave, so its answers do not count as missing.
    select answer_id from {{ ref('withdrawals') }} where scope = 'audit'

),

withdrawals as (

    select * from {{ ref('withdrawals') }} anti join withdrawn_with_audit using (answer_id)

),

withdrawn as (

    select distinct model, wave, demographic, study, item, repetition from withdrawals

),

count_changes as (

    select study, item, stored_at as changed_at, 1 as change
    from {{ ref('completions') }}
    anti join withdrawn_with_audit using (answer_id)
    union all
    select study, item, withdrawals.at as changed_at, -1 as change from withdrawals

),

running_counts as (

    select
        study,
        item,
        sum(change) over (partition by study, item order by changed_at nulls first) as answers
    from count_changes

),

peak_counts as (

    -- An import can bring more answers than were planned. Withdrawing one of those leaves a gap too.
    select study, item, max(answers) as answers from running_counts group by all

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
left join peak_counts on withdrawn.study = peak_counts.study and withdrawn.item = peak_counts.item
left join current_counts on withdrawn.study = current_counts.study and withdrawn.item = current_counts.item
-- An import may replace an answer under another repetition's number.
qualify
    row_number() over (partition by withdrawn.study, withdrawn.item order by withdrawn.repetition)
    <= greatest(plans.repetitions, peak_counts.answers) - coalesce(current_counts.answers, 0)
order by withdrawn.study, withdrawn.item, withdrawn.repetition
