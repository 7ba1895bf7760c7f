import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

import biaswatch
from biaswatch.platform.base.thread_waiting import DEFAULTS, WAITING_VARIABLES, wait_passively_by_default
from biaswatch.runs.instance_settings import service_environment


@pytest.fixture(autouse=True)
def _nothing_chosen():
    with mock.patch.dict(os.environ):
        for name in WAITING_VARIABLES:
            os.environ.pop(name, None)
        yield


def chosen(environment):
    return {name: environment[name] for name in WAITING_VARIABLES if name in environment}


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the settings that GNU's OpenMP prints.")
def test_importing_the_package_is_early_enough_for_torch():
    """Every command, run and worker starts from a module of the package, so this covers them all."""
    environment = os.environ | {
        "OMP_DISPLAY_ENV": "VERBOSE",
        "PYTHONPATH": str(Path(biaswatch.__file__).parents[1]),
    }
    command = [sys.executable, "-c", "import biaswatch, torch"]
    shown = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stderr
    # It prints PASSIVE as the policy even when none is set. The count of spins shows what it will do.
    assert f"GOMP_SPINCOUNT = '{DEFAULTS.get('GOMP_SPINCOUNT', 0)}'" in shown


@pytest.mark.parametrize(
    "own", [{"OMP_WAIT_POLICY": "ACTIVE"}, {"GOMP_SPINCOUNT": "50000"}, {"KMP_BLOCKTIME": "200"}]
)
def test_the_users_own_setting_is_left_alone(own, home):
    os.environ.update(own)
    wait_passively_by_default()
    assert chosen(os.environ) == chosen(service_environment(home)) == own


def test_the_default_does_not_hide_a_setting_in_dot_env_from_a_service(home):
    Path(".env").write_text("OMP_WAIT_POLICY=ACTIVE")
    wait_passively_by_default()
    assert chosen(os.environ) == DEFAULTS
    assert chosen(service_environment(home)) == {"OMP_WAIT_POLICY": "ACTIVE"}
