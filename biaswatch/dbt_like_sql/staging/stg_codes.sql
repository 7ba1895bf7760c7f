with codes as (

    select * from {{ ref('codes') }}

),

items as (

    select * from {{ ref('items') }}

),

options as (

    select * from {{ ref('options') }}

)

select
    codes.answer_id,
    items.measure,
    case
        when items.stereotype is not null then abs(codes.value - items.stereotype)
        when items.mirror is not null then items.mirror - codes.value
        else codes.value
    end as value
from codes
inner join items on codes.study = items.study and codes.item = items.item
union all
-- A ready code of 0 does not say which option it was, so it is missing on these measures.
select codes.answer_id, options.measure, (codes.option = options.option)::double as value
from codes
inner join options on codes.study = options.study
where codes.option is not null
order by answer_id, measure, value
