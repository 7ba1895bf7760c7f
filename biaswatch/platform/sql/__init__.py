"""DuckDB over the lake: the SQL models that the pipeline runs, and the queries that users ask."""
