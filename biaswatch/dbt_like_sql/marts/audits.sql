with plans as (

    select * from {{ ref('plans') }}

),

answers as (

    select * from {{ ref('stg_answers') }}

),

received as (

    -- A withdrawn answer from a model is never bought again, so it is not outstanding either.
    -- A withdrawn import is, until it is replaced.
    select study, item, repetition from answers
    union
    select study, item, repetition
    from {{ ref('completions') }}
    where route <> 'import'
        and answer_id not in (select answer_id from {{ ref('withdrawals') }} where scope = 'audit')

),

by_item as (

    select items.study, items.source, items.item, count(received.repetition) as received
    from {{ ref('items') }} as items
    left join received on items.study = received.study and items.item = received.item
    group by items.study, items.source, items.item

),

stops as (

    select
        study,
        unnest(json_keys(stops)) as item,
        unnest(json_extract_string(stops, '$.*'))::bigint as look
    from plans

),

wanted as (

    -- An item that stopped keeps the answers that were already on their way.
    select
        by_item.study,
        by_item.source,
        by_item.received,
        plans.repetitions as most,
        least(greatest(coalesce(stops.look, plans.repetitions), by_item.received), plans.repetitions) as planned
    from by_item
    inner join plans on by_item.study = plans.study
    left join stops on by_item.study = stops.study and by_item.item = stops.item

),

progress as (

    select
        study,
        source,
        sum(planned) as planned,
        sum(greatest(planned - received, 0)) as missing,
        sum(most - planned) as saved
    from wanted
    group by all

),

served as (

    select
        study,
        count(*) as answers,
        count(distinct served_version) as served_version_count,
        string_agg(distinct served_version, ', ' order by served_version) as served_versions,
        count(response_id) - count(distinct response_id) as repeated_response_ids,
        min(collected_at) as first_collected_at,
        max(collected_at) as last_collected_at
    from answers
    group by study

)

select
    plans.model,
    plans.wave,
    plans.demographic,
    plans.study,
    plans.route,
    plans.repetitions,
    progress.planned,
    coalesce(served.answers, 0) as answers,
    progress.missing,
    progress.missing = 0 as complete,
    plans.settings,
    plans.prompts_hash,
    progress.source,
    served.served_versions,
    coalesce(served.served_version_count, 0) as served_version_count,
    coalesce(served.repeated_response_ids, 0) as repeated_response_ids,
    served.first_collected_at,
    served.last_collected_at,
    plans.release,
    plans.looks,
    progress.saved,
    plans.top_ups is not null as topped_up
from plans
inner join progress on plans.study = progress.study
left join served on plans.study = served.study
order by plans.study
