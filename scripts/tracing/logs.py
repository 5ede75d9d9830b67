"""The benchmarks' logs, each split by learner."""

from pathlib import Path

import numpy as np
import pandas as pd


def read_split(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A CSV file whose ``split`` column says train or test, or a folder of AKT's data.

    Of AKT's five test folds, the first is tested on and the other four are fitted.
    """
    if path.is_file():
        log = pd.read_csv(path)
        return log[log["split"] == "train"], log[log["split"] == "test"]
    test, *train = map(_read_fold, sorted(path.glob("*_test?.csv")))
    return pd.concat(train, ignore_index=True), test


def _read_fold(path: Path) -> pd.DataFrame:
    """Each learner has a line of their own, then a line for each column."""
    names = ["item", "skill", "correct"] if "_pid" in path.name else ["skill", "correct"]
    lines, learners = path.read_text().split(), []
    for first in range(0, len(lines), len(names) + 1):
        columns = {
            name: np.array(line.strip(",").split(","), int)
            for name, line in zip(names, lines[first + 1 :], strict=False)
        }
        learners.append(pd.DataFrame({"learner": int(path.stem[-1]) * 10**6 + first, **columns}))
    return pd.concat(learners, ignore_index=True)
