"""Make the default home, and name its Dagster instance in `.env` unless that already names one."""

from pathlib import Path

from dotenv import dotenv_values, set_key

from biaswatch.platform.base.home import open_home

if __name__ == "__main__":
    env_file = Path(".env")
    if "DAGSTER_HOME" not in dotenv_values(env_file):
        home = open_home()
        set_key(env_file, "DAGSTER_HOME", str(home.dagster))
