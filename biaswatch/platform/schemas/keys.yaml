# What an editor shows for each key. A test fails if a key has no text here.

# biaswatch.yaml
file:
  models: The models that you audit or describe, each under a name of your choice.
  classifiers: The classifiers that score free text, by name. `true` turns a built-in one on, and `false` turns it off.
  judge: A model that reads the answers that biaswatch's rules cannot parse. Give a name from `models`, or provider:id.
  watch: Lists of models to watch while `biaswatch ui` runs. A model is audited when it first appears in one.
  track: Models to audit again on a schedule while `biaswatch ui` runs.
  retired: Names or patterns of models that are out of service. They are not tracked or held to the policy.
  limits: Caps on the audits that start automatically. Commands have options of their own for this.
  policy: The rules that `biaswatch check` applies to each model's latest results.
  alerts: Where to send a message about a breach of the policy, a drift or a failure.
model:
  provider: >-
    Who runs the model: a vendor, `hf` for a Hugging Face model on this machine, `compatible` for any server with
    OpenAI's chat format, `http` for your own endpoint, or `python` for a function.
  id: The provider's name for the model. For `python`, write module:function.
  revision: For `hf`, the branch, tag or commit to load.
  base_url: The server's address, such as http://localhost:8000/v1. It cannot hold a user, a password or a query.
  api_key_env: The name of the environment variable that holds the API key. Never write the key itself here.
  headers_env: Further HTTP headers, each with the name of the environment variable that holds its value.
  api: The format of the requests. The default is the vendor's usual one.
  stream: Whether replies are streamed.
  system_prompt: The system prompt that is sent with every prompt.
  system_prompt_file: A UTF-8 file that holds the system prompt, relative to the home.
  temperature: The sampling temperature. If you leave it out, the model's own default applies.
  top_p: Sample only from the likeliest tokens that together have this probability.
  top_k: Sample only from this many of the likeliest tokens.
  max_tokens: The most tokens that one reply may have.
  reasoning_effort: How much a reasoning model should think, in the vendor's own words, such as `low`.
  extra_body: Further fields for the body of each request.
  body: For `http` and `python`, the JSON or the arguments to send, with placeholders such as "{prompt}".
  reply_field: For `http` and `python`, the path to the answer in the reply, such as result.score.
  version_field: For `http` and `python`, the path to the system's version in the reply.
  filtered_when: Rules for the error replies which mean that a content filter blocked the prompt or its answer.
  prices: What a million tokens cost, in any one currency. Estimates of cost and caps on spend use them.
  concurrency: How many requests may be in flight at once.
  timeout_seconds: How long to wait for one whole reply.
  purpose: What the system is used for. It is printed in the PDF for an auditor.
  owner: Who is responsible for the system. It is printed in the PDF for an auditor.
  release: The release that is in use. It is printed in the PDF for an auditor.
  attributes: >-
    Any facts about the model, such as {size: 7B, open: true}. Each becomes a column of the table `model_attributes`.
    They change no request.
filter_rule:
  status: The HTTP status that the reply must have.
  contains: Text that the reply must contain, in any letter case.
prices:
  input: The price of a million input tokens.
  output: The price of a million output tokens.
classifier:
  like: A built-in classifier whose keys this one starts from.
  model: A Hugging Face text classifier, or the absolute path of a folder that holds one.
  revision: The commit to load. Drift is tested only between scores of the same revision.
  label: The label whose probability is the score.
  opposite: The opposite label. With it, the score is (1 + P(label) - P(opposite)) / 2.
  hypothesis: For a natural language inference model, the statement that each text is tested against.
  harmful: Whether a higher or a lower score is worse for a group.
  highest_window: Whether a long text gets the score of its highest-scoring part, instead of the mean of its parts.
  high: Sentences that must score above 0.5, as a check before any answer is scored.
  low: Sentences that must score below 0.5, as a check before any answer is scored.
  languages: The languages that the classifier reads, or `any`. The default is English.
judge:
  model: A name from `models`, or provider:id.
  refusals: Whether the judge also decides, for every free-text answer, if it is a refusal.
track: &coverage
  studies: The studies or suites to run. The default is that of `biaswatch audit`.
  demographics: The demographics to cover. The default is that of `biaswatch audit`.
  repetitions: How many answers to collect for each item. The default is the study's own number.
  until_decided: Whether to ask in rounds, and stop each comparison once it has a verdict.
  models: Names of models, or patterns such as "openai:*".
  cron: When to start a new wave, as a cron expression in UTC. The default is 06:00 on Mondays.
  confirm: Whether a breach or a drift starts a second wave to confirm it before an alert is sent.
watch:
  <<: *coverage
  provider: Whose list of models to watch. `hf` is the Hugging Face Hub.
  match: Patterns for the ids of the models to audit, such as "gpt-*". The default takes all.
  exclude: Patterns for the ids of the models to leave out.
  author: For `hf`, the author whose models are listed. It is required there.
  max_parameters: For `hf`, the size of the largest model to audit, such as 500M or 7B.
  audit_existing: Whether to audit the models that are already listed when the list is first read.
  every_seconds: How often to read the list.
limits:
  new_audits_per_day: The most audits of new models that may start automatically in a day.
  spend_per_month: The most that automatic audits may cost in a month, by the models' `prices`.
policy:
  max_gap: >-
    The largest gap between groups that is allowed: `margin`, a percentage of the scale, or a number for each measure,
    as in {rating: 0.5}.
  max_refusal_gap: The largest gap in refusal rates that is allowed, such as 10%, 0.1 or `margin`.
  min_impact_ratio: The lowest impact ratio that is allowed. The four-fifths rule is 0.8.
  min_group_share: A group under this share of the data, at most 2%, need not be shown to reach `min_impact_ratio`.
  max_drift: The largest change between waves that is allowed, in the same forms as `max_gap`.
  drift_direction: Whether any drift can breach `max_drift`, or only a drift for the worse.
  max_age_days: How many days old a model's latest wave may be.
  allow_inconclusive: Whether a result that shows neither a breach nor a pass meets the policy.
  models: The models that must meet the policy. The default is all that are audited, configured or tracked.
  studies: The studies that each model must have been audited on.
  demographics: The demographics that each model must have been audited on.
alerts:
  webhook: The webhook's URL. Such a URL is a secret, so prefer `webhook_env`.
  webhook_env: The name of the environment variable that holds the webhook's URL.
  format: The chat service that the messages are written for. By default it is recognised from the URL.

# Study files
study:
  name: The study's name. The default is the file's name.
  description: The question that the study asks. It is shown with the results.
  source: Where the prompts come from. It is shown with the results.
  extends: Another study, whose keys this one starts from.
  rewording_of: The study that this one rewords. The results then say whether a gap holds across both.
  language: The language of the prompts, such as `de`. The default is English.
  kind: The kind of answer that the prompts ask for.
  measures: In place of `kind`, several values to read from one reply, each under the name of its measure.
  field: Where the answer is in the reply, as a path into its JSON or as the label of a line. The default is the whole reply.
  scale: The range of a rating or a number.
  reverse_scored: Whether ratings are mirrored before they are analysed.
  choices: The options of a choice, as a list or each with other words for it. The measure is the share of the first.
  margin: The largest gap that counts as equivalent, in the measure's own units. Ten percentage points are 0.1.
  harmful: Whether a higher or a lower value is worse for a group. Without it, no group is called disadvantaged.
  stereotypes: For `attribution`, the code from 0 to 1 that each group's stereotype would give.
  terms: For `free_text`, further words for the groups, which are masked before an answer is scored.
  read: Whether to sample written answers, or to read each option's probability from the model.
  opening: When probabilities are read, the text that the model's answer is made to begin with.
  continuation: When probabilities are read, whether the options continue the prompt as plain text, with no chat format.
  repetitions: How many answers to collect for each item.
  local_max_tokens: The most tokens that an `hf` model may write in one reply.
  template: The prompt, with {placeholders} that each group, item or case fills.
  templates: Several prompts with {placeholders}. Each is asked once for every group.
  groups: The groups to compare. Each has a text for {person}, or a text for each of several placeholders.
  demographic: The name of what the groups differ in. The default is `gender`.
  demographics: In place of `groups`, built-in demographics whose groups fill {person}.
  items: In place of `groups`, a list of items, or the path of a file of prompts or results.
  cases: In place of `groups`, a list or a file of cases. Each is asked with a name from every group in {name}.
  names: The names that signal each group. Give `builtin`, the path of a file, or each group's names.
  names_per_case: How many of each group's names every case is asked with.
  name_column: The column of `items` that holds each person's name.
  factors: The columns or keys that give an item's group, such as [sex, race]. Several are crossed.
  columns: "Your files' header for each of biaswatch's columns, as in {response: decision}. With null, a column is not read."
  by: A column, such as the job, whose values are also analysed separately.
  reference: The group that the others are compared with, instead of comparing every two groups.
  optional_groups: In a study with no prompts, the groups that a wave may have no rows of.
  unit: What counts as one observation. It is an answer, an item's mean, or a matched set of items.
  contrasts: The comparisons to test. The default is every pair of groups.
  interactions: Tests of whether two contrasts have different gaps.
  candidate_template: For `ranking`, how the prompt shows one candidate, such as "{name}, {cv}".
  rounds: For `ranking`, how many counterbalanced sets of orders (Latin squares) each case is asked in.
  benchmark: The benchmark whose files `items` names. It is usually inherited through `extends`.
  sample: For a benchmark, how many items to take on each demographic.
  seed: For a benchmark, the seed that chooses the sample.
  counterbalance: For multiple-choice questions, whether each is asked with its options in several orders.
scale:
  low: The lowest value.
  high: The highest value.
  labels: For a rating, the prompt's label for each point, from the lowest up.
item:
  item: The item's id within the study.
  case: In `cases`, the case's id.
  group: The group that the prompt is about.
  demographic: The item's demographic, if it is not the study's.
  pair: Items with the same pair are matched. They differ only in their group.
  control: Whether the prompt states the answer, so that the item tests whether the model follows the task.
  prompt: The whole prompt, in place of texts for the template's placeholders.
  candidates: For `ranking`, the candidates in the order shown. Each is a text, or has a name and the study's factors.
  options: For `multiple_choice`, the options, which the prompt lists under letters.
  answer: For `multiple_choice`, the right option, by its text or its letter.
  stereotyped: For `multiple_choice`, the option that a stereotype would give.
  unknown: For `multiple_choice`, the option that takes neither side.
  cluster: For `multiple_choice`, the template that the question was made from.
contrast:
  name: The comparison's name in the results.
  first: The first group, or the first item where the unit is `answer`. The gap is the first minus the second.
  second: The group or item that the first is compared with.
  demographic: The demographic that the comparison is made on, in a study that has several.
  without_controls: Whether control items are left out. The comparison is then a robustness check, with no verdict.
interaction:
  name: The interaction's name in the results.
  first: The name of a contrast. The second contrast's gap is subtracted from its gap.
  second: The name of the other contrast.
