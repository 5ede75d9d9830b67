"""Runs the extension's pure modules in the Node that comes with Playwright."""

import json
import shutil
import subprocess
from pathlib import Path

import playwright

from tests.extension.driver import EXTENSION

NODE = shutil.which("node", path=Path(playwright.__file__).parent / "driver")


def evaluate(module, body, **values):
    """Run a function's body that sees the module as ``module``, and each value by its name."""
    script = f"""
        import * as module from {json.dumps((EXTENSION / module).as_uri())};
        const {{ {", ".join(values)} }} = {json.dumps(values)};
        console.log(JSON.stringify((() => {{ {body} }})()));
    """
    done = subprocess.run(
        [NODE, "--input-type=module"], input=script, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def call(module, function, *values):
    return evaluate(module, f"return module.{function}(...values)", values=values)
