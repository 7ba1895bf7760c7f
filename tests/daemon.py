"""Dagster's daemon and the UI's server on a real instance, one tick and one run at a time in this process.

The UI's buttons are the GraphQL mutations that they send. Runs wait in Dagster's queue until `run` is called.
"""

import logging
import sys
import uuid
from contextlib import ExitStack, suppress
from functools import cached_property

import dagster as dg
from dagster._core.definitions.reconstruct import ReconstructableRepository
from dagster._core.execution.api import execute_run
from dagster._core.remote_origin import InProcessCodeLocationOrigin
from dagster._core.test_utils import InProcessTestWorkspaceLoadTarget
from dagster._core.types.loadable_target_origin import LoadableTargetOrigin
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._daemon.backfill import execute_backfill_iteration
from dagster_graphql.test.utils import execute_dagster_graphql

from biaswatch.definitions import build_definitions

LOCATION = {"repositoryLocationName": "biaswatch", "repositoryName": "__repository__"}
Status = dg.DagsterRunStatus

_DEFINITIONS = """\
from pathlib import Path
from biaswatch.definitions import build_definitions
defs = build_definitions(Path({home!r}))
"""


class Daemon(ExitStack):
    def __init__(self, home, instance):
        super().__init__()
        self.home, self.instance, self._cursors = home, instance, {}
        self.repository = build_definitions(home.root).get_repository_def()

    @cached_property
    def _workspace(self):
        # A file of its own, since Dagster caches what it loads by where it came from.
        file = self.home.root.parent / f"definitions_{uuid.uuid4().hex}.py"
        file.write_text(_DEFINITIONS.format(home=str(self.home.root)))
        target = LoadableTargetOrigin(executable_path=sys.executable, python_file=str(file), attribute="defs")
        origin = InProcessCodeLocationOrigin(target, location_name="biaswatch")
        return self.enter_context(
            WorkspaceProcessContext(self.instance, InProcessTestWorkspaceLoadTarget(origin))
        )

    def graphql(self, query, **variables):
        result = execute_dagster_graphql(self._workspace.create_request_context(), query, variables)
        (reply,) = result.data.values()
        return reply

    def tick(self, name):
        """The runs that the sensor requests, or else its reason. A failed tick raises."""
        context = dg.build_sensor_context(
            self.instance,
            instance_ref=self.instance.get_ref(),
            cursor=self._cursors.get(name),
            repository_def=self.repository,
            resources={"lake": self.repository.get_top_level_resources()["lake"]},
        )
        with context:
            result = self.repository.get_sensor_def(name).evaluate_tick(context)
        self._cursors[name] = result.cursor
        for event in result.asset_events:
            self.instance.report_runless_asset_event(event)
        return result.run_requests or result.skip_message

    def queue(self, name):
        """Tick, and put what the sensor requests in the queue. Gives the runs' ids."""
        requests = self.tick(name)
        return [
            self.launch(each.job_name, each.run_config, {**each.tags, "dagster/sensor_name": name})
            for each in (requests if isinstance(requests, list) else ())
        ]

    def launch(self, job, config=None, tags=None):
        given = {
            "selector": LOCATION | {"jobName": job},
            "runConfigData": config or {},
            "executionMetadata": {"tags": [{"key": key, "value": tags[key]} for key in tags or ()]},
        }
        return self._launched("launchRun(executionParams: $given)", "ExecutionParams!", given)

    def start_audit(self, resources=None, **config):
        config = {"ops": {"audit_model": {"config": config}}, "resources": resources or {}}
        return self.run(self.launch("start_audit", config))

    def re_execute(self, run, strategy="ALL_STEPS"):
        given = {"parentRunId": run.run_id, "strategy": strategy}
        return self._launched("launchRunReexecution(reexecutionParams: $given)", "ReexecutionParams", given)

    def terminate(self, run_id):
        self.graphql("mutation ($id: String!) { terminateRun(runId: $id) { __typename } }", id=run_id)

    def run(self, run_id):
        """Carry out a queued run. Gives it as it ended."""
        run = self.instance.get_run_by_id(run_id)
        self.instance.report_dagster_event(dg.DagsterEvent("PIPELINE_STARTING", run.job_name), run_id)
        pointer = run.job_code_origin.repository_origin.code_pointer
        job = ReconstructableRepository(pointer).get_reconstructable_job(run.job_name)
        with suppress(dg.DagsterExecutionInterruptedError):
            execute_run(
                job.get_subset(
                    asset_selection=run.asset_selection, asset_check_selection=run.asset_check_selection
                ),
                self.instance.get_run_by_id(run_id),
                self.instance,
            )
        return self.instance.get_run_by_id(run_id)

    def settle(self, *sensors):
        """Go on until the sensors and backfills ask for no more. Gives the runs that were carried out."""
        ended = []
        while True:
            for name in sensors or ("start_audits", "refresh_results"):
                self.queue(name)
            if self.instance.get_backfills():
                assert not any(execute_backfill_iteration(self._workspace, logging.getLogger(__name__)))
            if not (
                queued := self.instance.get_runs(dg.RunsFilter(statuses=[Status.QUEUED]), ascending=True)
            ):
                return ended
            ended += [self.run(run.run_id) for run in queued]

    def _launched(self, field, type_name, given):
        reply = self.graphql(
            f"""mutation ($given: {type_name}) {{ {field} {{
                ... on LaunchRunSuccess {{ run {{ runId }} }}
                ... on PythonError {{ message }}
                ... on RunConfigValidationInvalid {{ errors {{ message }} }}
            }} }}""",
            given=given,
        )
        assert "run" in reply, reply
        return reply["run"]["runId"]
