with items as (

    select * from {{ ref('items') }}

)

-- Free text has no measure of its own. It has one for each classifier.
select study, item, measure from items where measure is not null
union all
select items.study, items.item, options.measure
from items
inner join {{ ref('options') }} as options on items.study = options.study
union all
select items.study, items.item, classifiers.classifier as measure
from items
cross join {{ ref('classifiers') }} as classifiers
where items.measure is null
order by study, item, measure
