"""The pages that `biaswatch ui` serves beside Dagster's own: decisions, their evidence, and the reports."""
