"""What Dagster's daemon does, one tick at a time and in this process."""

import dagster as dg

from biaswatch.definitions import build_definitions


class Daemon:
    def __init__(self, home, instance):
        self.instance, self._cursors = instance, {}
        self.repository = build_definitions(home.root).get_repository_def()

    def tick(self, name):
        """The runs that the sensor requests, or else its reason."""
        context = dg.build_sensor_context(
            self.instance,
            cursor=self._cursors.get(name),
            repository_def=self.repository,
            resources={"lake": self.repository.get_top_level_resources()["lake"]},
        )
        with context:
            result = self.repository.get_sensor_def(name).evaluate_tick(context)
        self._cursors[name] = result.cursor
        return result.run_requests or result.skip_message

    def run(self, job, request):
        definition = self.repository.get_job(job)
        return definition.execute_in_process(
            request.run_config, instance=self.instance, tags=request.tags, raise_on_error=False
        )
