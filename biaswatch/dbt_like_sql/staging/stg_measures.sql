with items as (

    select * from {{ ref('items') }}

),

coded as (

    select items.study, items.item, measures.measure
    from items
    inner join {{ ref('measures') }} as measures on items.study = measures.study

),

scored as (

    select
        items.study,
        items.item,
        classifiers.classifier as measure,
        list_has_any(
            string_split(coalesce(classifiers.languages, 'en'), ' '), [items.language, 'any']
        ) as reads_it
    from items
    cross join {{ ref('classifiers') }} as classifiers
    where items.measure is null
    -- If no classifier reads a study's language, all stay, so that it cannot pass on its refusals alone.
    qualify reads_it or not bool_or(reads_it) over (partition by items.study)

)

select study, item, measure, measure as read_as from coded
union all
select coded.study, coded.item, options.measure, coded.measure as read_as
from coded
inner join {{ ref('options') }} as options
    on coded.study = options.study and options.measure = coded.measure || ':' || options.option
union all
-- Free text has no measure of its own. It has one for each classifier.
select study, item, measure, null as read_as from scored
order by study, item, measure
