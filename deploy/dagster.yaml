# The Dagster instance of a cluster. It replaces dagster/dagster.yaml in the shared home.
storage:
  postgres:
    postgres_url:
      env: BIASWATCH_POSTGRES_URL

run_launcher:
  module: biaswatch.cluster
  class: ClusterLauncher
  config:
    broker:
      env: BIASWATCH_REDIS_URL

# The workers set the limit. One here would let runs that wait for the GPU hold back the API queue.
concurrency:
  runs:
    max_concurrent_runs: -1

telemetry:
  enabled: false
nux:
  enabled: false
