"""The domain: plain functions over typed records and polars frames, with no Dagster import."""
