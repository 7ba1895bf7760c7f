"""Install the package and one of its extras into this Python's environment, at the locked versions.

uv does the work, since it is several times as fast as pip. It does not read pip's settings, so those that say
where packages come from, such as a company's mirror, are handed on to it.
"""

import ast
import subprocess
import sys

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
LOCKED = ["--quiet", "--constraint", "requirements.lock"]


def sources(pip_config: str) -> list[str]:
    """uv's arguments for what `pip config list` prints. As in pip, the environment wins over a file."""
    settings = dict(line.split("=", 1) for line in pip_config.splitlines())
    arguments = []
    for name in ("index-url", "extra-index-url", "find-links"):
        given = (settings.get(f"{section}.{name}") for section in (":env:", "install", "global"))
        arguments += [
            f"--{name}={each}" for each in ast.literal_eval(next(filter(None, given), "''")).split()
        ]
    # pip takes the best version in any index, and uv by default only looks in the first that has the package.
    return [*arguments, "--index-strategy=unsafe-best-match"]


if __name__ == "__main__":
    config = subprocess.run([*PIP, "config", "list"], capture_output=True, text=True, check=True).stdout
    uv = [sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable]
    # Compiling all the libraries takes longer than installing them. Python compiles the few modules that are
    # used when it first imports them, but would do so at every start if it may not keep the result.
    uv += ["--compile-bytecode"] * sys.dont_write_bytecode
    sys.exit(
        subprocess.call([*PIP, "install", *LOCKED, "uv"])
        or subprocess.call([*uv, *LOCKED, *sources(config), "--editable", f".[{sys.argv[1]}]"])
    )
