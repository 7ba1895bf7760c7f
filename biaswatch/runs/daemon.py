"""Dagster's daemon as `biaswatch ui` starts it, with a user's mistake told in one line."""

import logging
import re
import runpy

_FAILURE = re.compile(r"^dagster\.[\w.]*\.Failure: (.*?)(?=\n\nStack Trace:|\Z)", re.MULTILINE | re.DOTALL)


class MistakesInOneLine(logging.Filter):
    """A typo in biaswatch.yaml fails several sensors every few seconds, each with a page of traceback."""

    def __init__(self) -> None:
        super().__init__()
        self._told: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if not record.exc_info or not (found := _FAILURE.search(str(record.exc_info[1]))):
            return True
        record.msg, record.args, record.exc_info = found[1].strip(), None, None
        is_new = record.msg not in self._told
        self._told.add(record.msg)
        return is_new


if __name__ == "__main__":
    logging.getLogger("dagster.daemon.SensorDaemon").addFilter(MistakesInOneLine())
    runpy.run_module("dagster._daemon", run_name="__main__", alter_sys=True)
