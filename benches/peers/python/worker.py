"""Answers each line `["module.function", {arguments}]` with what that function returns.

Every such function returns its time in seconds and a value, which may hold NumPy arrays.
"""

import importlib
import json
import os
import sys
import traceback
from typing import Any

from timing import THREADS


def answer(request: str) -> str:
    """The JSON of a Rust `Result`."""
    name, arguments = json.loads(request)
    module, function = name.split(".")
    try:
        result: Any = getattr(importlib.import_module(module), function)(**arguments)
        return json.dumps({"Ok": result}, default=lambda array: array.tolist(), allow_nan=False)
    except Exception as error:  # noqa: BLE001 - one broken peer must not end the other rows
        traceback.print_exc()
        return json.dumps({"Err": f"{type(error).__name__}: {error}"})


def main() -> None:
    # Some peers ignore OMP_NUM_THREADS and count the processors that they may use.
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
    # Some print, which must not reach the answers.
    with os.fdopen(os.dup(1), "w") as answers:
        os.dup2(2, 1)
        for request in sys.stdin:
            print(answer(request), file=answers, flush=True)


if __name__ == "__main__":
    main()
