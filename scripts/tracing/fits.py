"""Fit time and held-out accuracy, beside compiled pyBKT and logistic regression on counts.

    python -m scripts.tracing.fits --pybkt PYTHON LOG...

PYTHON is the interpreter of an environment that has pyBKT. ``logs.py`` says what a LOG is.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.preprocessing import OneHotEncoder

from scripts.tracing.logs import read_split
from tagtrace.learning import HigherOrderKT
from tagtrace.learning.arrays import Floats


def pybkt(python: str, train: pd.DataFrame, test: pd.DataFrame) -> tuple[float, Floats]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("train.csv", "test.csv", "found.npz")]
        train.to_csv(paths[0])
        test.to_csv(paths[1])
        subprocess.run([python, Path(__file__).with_name("pybkt_peer.py"), *paths], check=True)
        with np.load(paths[2]) as found:
            # pyBKT can give 0, 1 or NaN for a rare skill. This keeps its log loss finite.
            return float(found["seconds"]), np.nan_to_num(found["predicted"], nan=0.5).clip(
                0.001, 0.999
            )


def counts_regression(train: pd.DataFrame, test: pd.DataFrame) -> tuple[float, Floats]:
    """Intercepts for skills and items, and log counts of earlier right and wrong answers.

    The counts are overall, on the item, and on the skill, for which each skill has its own weights.
    """
    started = time.perf_counter()
    kinds = [name for name in ("skill", "item") if name in train]
    encoders = [OneHotEncoder(handle_unknown="ignore").fit(train[[name]]) for name in kinds]

    def features(log: pd.DataFrame) -> sparse.csr_matrix:
        intercepts = [e.transform(log[[name]]) for e, name in zip(encoders, kinds, strict=True)]
        blocks = list(intercepts)
        for scope in ([], *([name] for name in kinds)):
            answers = log.groupby(["learner", *scope])["correct"]
            right = answers.cumsum() - log["correct"]
            for count in (right, answers.cumcount() - right):
                blocks.append(np.log1p(count.to_numpy())[:, None])
                if scope == ["skill"]:
                    blocks.append(intercepts[0].multiply(blocks[-1]))
        return sparse.hstack(blocks, format="csr")

    model = LogisticRegression(max_iter=5000).fit(features(train), train["correct"])
    return time.perf_counter() - started, model.predict_proba(features(test))[:, 1]


def ours(train: pd.DataFrame, test: pd.DataFrame, *, extended: bool) -> tuple[float, Floats]:
    HigherOrderKT(extended).fit(train[:1000])
    seconds = []
    for _ in range(1 if extended else 3):
        started = time.perf_counter()
        model = HigherOrderKT(extended).fit(train)
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds), model.predict_proba(test)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pybkt", required=True)
    parser.add_argument("logs", nargs="+", type=Path)
    arguments = parser.parse_args()
    ratios = []
    for path in arguments.logs:
        train, test = read_split(path)
        found = {
            "pyBKT": pybkt(arguments.pybkt, train, test),
            "HO-KT": ours(train, test, extended=False),
            "Regression on counts": counts_regression(train, test),
            "Extended": ours(train, test, extended=True),
        }
        ratios.append(found["pyBKT"][0] / found["HO-KT"][0])
        print(f"{path.name}: {len(train):,} rows fitted, {ratios[-1]:.1f}x as fast as pyBKT")
        for name, (seconds, predicted) in found.items():
            auc, loss = (score(test["correct"], predicted) for score in (roc_auc_score, log_loss))
            print(f"  {name:22}{seconds:7.3f} s  AUC {auc:.4f}  log loss {loss:.4f}", flush=True)
    print(f"Geometric mean: {statistics.geometric_mean(ratios):.1f}x")


if __name__ == "__main__":
    main()
