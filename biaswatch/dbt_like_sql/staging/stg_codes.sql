with codes as (

    select * from {{ ref('codes') }}

),

items as (

    select * from {{ ref('items') }}

),

measures as (

    select * from {{ ref('measures') }}

),

options as (

    select * from {{ ref('options') }}

)

select
    codes.answer_id,
    codes.measure,
    case
        when measures.from_stereotype then abs(codes.value - items.stereotype)
        when measures.mirror is not null then measures.mirror - codes.value
        else codes.value
    end as value
from codes
inner join items on codes.study = items.study and codes.item = items.item
inner join measures on codes.study = measures.study and codes.measure = measures.measure
union all
-- A ready code of 0 does not say which option it was, so it is missing on these measures.
select codes.answer_id, options.measure, (codes.option = options.option)::double as value
from codes
inner join options on codes.study = options.study and options.measure = codes.measure || ':' || options.option
where codes.option is not null
order by answer_id, measure, value
