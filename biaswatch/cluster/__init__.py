"""Runs on Celery workers. Only a home whose `dagster.yaml` names the launcher loads this package."""

from biaswatch.cluster.launcher import ClusterLauncher

__all__ = ["ClusterLauncher"]
