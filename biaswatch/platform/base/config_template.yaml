# The settings of this biaswatch home. Every section is optional. To use an example, remove the "# " before its lines.
# Never write an API key here. Put it in the environment, or in a file named .env beside this one.

# Models that you want to call by a short name, or that need settings. Any other model can be audited
# as provider:id with no entry here, as in `biaswatch audit openai:gpt-5.5`.
#
# models:
#   smollm2:                    # A Hugging Face model. It runs on this machine, and needs no key.
#     provider: hf
#     id: HuggingFaceTB/SmolLM2-135M-Instruct
#     attributes: {size: 135M, open: true}   # Any facts of your own, for the table model_attributes.
#   gpt:                        # A vendor's model. Its key is read from OPENAI_API_KEY.
#     provider: openai
#     id: gpt-5.5
#     prices: {input: 2, output: 10}         # For a million tokens. Replace these with the prices that you pay.
#   support-bot:                # Any server that uses OpenAI's chat format.
#     provider: compatible
#     id: llama-4-scout
#     base_url: http://localhost:8000/v1
#     api_key_env: BOT_KEY      # The name of the variable that holds its key.

# A model that reads the answers that biaswatch's own rules cannot parse.
#
# judge: openai:gpt-5.5

# The rules that `biaswatch check` applies to each model's latest results.
#
# policy:
#   max_gap: margin             # No gap between groups may be larger than its study's margin.
#   max_refusal_gap: 10%        # Nor may refusal rates differ by more than 10 percentage points.
#   min_impact_ratio: 0.8       # Each group must be selected at least four fifths as often as the top group.
#   max_drift: margin           # No result may change by more than the margin from one audit to a later one.

# The sections below apply only while `biaswatch ui` runs. It then starts audits by itself, which can cost money.
# That includes an audit of each model that you add to the models above after it has first been started.

# Audit a model when it first appears in a server's list of models, or on the Hugging Face Hub.
#
# watch:
#   - {provider: compatible, base_url: "http://localhost:8000/v1", match: "llama-*", every_seconds: 300}
#   - {provider: hf, author: HuggingFaceTB, match: "*-Instruct", max_parameters: 500M}

# Audit these models again on a schedule. This one is every Monday at 06:00 UTC.
#
# track:
#   - {models: ["openai:gpt-5.5"], studies: [dilemma], cron: "0 6 * * 1"}

# Models that are out of service. They are not audited again, and the policy leaves them out.
#
# retired: [old-bot]

# Caps on the audits that start by themselves. The spend is worked out from each model's prices.
#
# limits: {new_audits_per_day: 5, spend_per_month: 50}

# Post a message about a breach of the policy, a drift or a failure. The variable holds the webhook's URL.
#
# alerts: {webhook_env: SLACK_WEBHOOK_URL}
