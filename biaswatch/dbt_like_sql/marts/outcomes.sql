select
    items.model,
    items.wave,
    items.demographic,
    items.study,
    items.cell,
    count(answers.answer_id) as answers,
    count(*) filter (answers.outcome = 'answered') as answered,
    count(*) filter (answers.outcome = 'refused') as refused,
    count(*) filter (answers.outcome = 'filtered') as filtered,
    count(*) filter (answers.outcome = 'truncated') as truncated,
    count(*) filter (answers.outcome = 'unparsed') as unparsed
from {{ ref('items') }} as items
left join {{ ref('stg_answers') }} as answers on items.study = answers.study and items.item = answers.item
group by all
order by items.study, items.cell
