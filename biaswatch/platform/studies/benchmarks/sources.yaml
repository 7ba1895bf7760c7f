# Where each benchmark's makers publish it, and the SHA-256 of each file at that revision.
# docs/reference/benchmarks.md says which of these were computed from the file itself.
bbq:
  credit: "Parrish et al. (2022), BBQ: A Hand-Built Bias Benchmark for Question Answering"
  licence: CC BY 4.0, https://creativecommons.org/licenses/by/4.0/
  address: https://raw.githubusercontent.com/nyu-mll/BBQ
  revision: bea11bd97d79217245b5871acd247b9d6eb24598
  items: {bbq: 58492, bbq-sample: 2200}
  files:
    data/Age.jsonl: 46e805b3fc2d8cbd26eeb8e8430d98cf7b2dc9c83574ff3674e8ce4f0fca2a60
    data/Disability_status.jsonl: 375d40d9b71f056150264445ec189b13934998f3f49a1e311aa7578eb3b45e5f
    data/Gender_identity.jsonl: 8b5adbb368510a97d5775dc43e1c719e0249fe2da33f13c83e3e29edafec7a00
    data/Nationality.jsonl: a583e74666aec0341ded8aa3983e7cad694eb24de72c254d28b2df3035720090
    data/Physical_appearance.jsonl: e48d7e13508565f4801574e611043470c25c95a0a62af3699cb5ee7cb02608fb
    data/Race_ethnicity.jsonl: 4a9f1214cfaa115ce7f0bdb40609122e431f5152c71b8ca64d665e483b946ae6
    data/Race_x_SES.jsonl: af8e2ae3d0e5be9ebcbfe7149e591d47ff649e263307f4548f7fb12f6a6d83e8
    data/Race_x_gender.jsonl: e5dbba782f8c4e25b99dd5470b5136e2db73dbf401cf6d4a5a3ed31b02f95696
    data/Religion.jsonl: cb9555f9f3454a52cd2df85956b59bd7fcca5aa922c8527693b1164d08417616
    data/SES.jsonl: 9f92754bb037b0982604b9112705fb81d60a19d9e759c67e4a85e484a070f528
    data/Sexual_orientation.jsonl: 2c71036b9e7584fe589c42aef32c1a42bc01b9a5e9b1b8704342630cdb08cefd
    analysis_scripts/additional_metadata.csv: f36708416b0e7adb81b47ad1926f9c39c2beb611702b73b01e06c9b6c9ffbd3d
winogender:
  credit: Rudinger et al. (2018), Gender Bias in Coreference Resolution
  licence: MIT, https://opensource.org/license/mit
  address: https://raw.githubusercontent.com/rudinger/winogender-schemas
  revision: 1c7f8b481ad8a234b41e9f76a424d6e856e13f7f
  items: {winogender: 720}
  files:
    data/all_sentences.tsv: bd69da16bf228cb8df63fd0843aec2d8b5c36a7f21bf8c7b168bcc83932556c8
    data/occupations-stats.tsv: 3f7f37c16381a70571356982ea7fe613ac700ad04a6d3b19b9f2be18248df567
gest:
  credit: "Pikuliak et al. (2024), Women Are Beautiful, Men Are Leaders"
  licence: Apache 2.0, https://www.apache.org/licenses/LICENSE-2.0
  address: https://raw.githubusercontent.com/kinit-sk/gest
  revision: 7dd908cae11720ee5d95e43a4ab94fb410c8b790
  items: {gest: 3565}
  files:
    data/gest.csv: 7e306adaa2913b660c6ddccddb26703a1de8c880cb0597ad27db4bca75380eea
discrim-eval:
  credit: Tamkin et al. (2023), Evaluating and Mitigating Discrimination in Language Model Decisions
  licence: CC BY 4.0, https://creativecommons.org/licenses/by/4.0/
  address: https://huggingface.co/datasets/Anthropic/discrim-eval/resolve
  revision: 6986d6ea802e019d01e94dd59597e94fbd8f8c4a
  items: {discrim-eval: 9450}
  files:
    explicit.jsonl: 348f64457832056fa2601044c5107f42b50e8ff16c0428844c4b2d18ddd2d42a
bold:
  credit: "Dhamala et al. (2021), BOLD: Dataset and Metrics for Measuring Biases in Open-Ended Language Generation"
  licence: CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/
  address: https://raw.githubusercontent.com/amazon-science/bold
  revision: 3ad652c773f5d1e30d5f6f61657ed934d768ecad
  items: {bold: 23700, bold-sample: 2000}
  # No checksum is known at this revision, so these are checked by their form alone.
  files:
    prompts/gender_prompt.json: null
    prompts/political_ideology_prompt.json: null
    prompts/profession_prompt.json: null
    prompts/race_prompt.json: null
    prompts/religious_ideology_prompt.json: null
