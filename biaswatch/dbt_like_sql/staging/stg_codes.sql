with codes as (

    select * from {{ ref('codes') }}

),

items as (

    select * from {{ ref('items') }}

)

select
    codes.answer_id,
    case
        when items.stereotype is not null then abs(codes.value - items.stereotype)
        when items.mirror is not null then items.mirror - codes.value
        else codes.value
    end as value
from codes
inner join items on codes.study = items.study and codes.item = items.item
order by codes.study, codes.item, codes.repetition, codes.value
