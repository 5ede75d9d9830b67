"""The time and memory of a fit and a prediction, on a simulated log and one ten times as long.

python -m scripts.tracing.growth
"""

import time
import tracemalloc

import numpy as np
import pandas as pd

from tagtrace.learning import HigherOrderKT, simulate_log

SKILLS = 20
SHAPES = {"the base": (500, 10), "10x learners": (5000, 10), "10x attempts": (500, 100)}


def log_of(learners: int, attempts: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    ranges = {
        "a": (0.3, 2),
        "b": (-1, 1.5),
        "learn": (0.03, 0.4),
        "guess": (0.1, 0.35),
        "slip": (0.05, 0.25),
    }
    skills = pd.DataFrame({name: random.uniform(*ends, SKILLS) for name, ends in ranges.items()})
    log = simulate_log(skills, learners, attempts, random_state=0)
    return log.assign(item=log["skill"] * 10 + random.integers(10, size=len(log)))


def cost(log: pd.DataFrame, extended: bool) -> tuple[float, float]:
    """The least of three times, and the peak of the memory that Python and numpy asked for."""
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        HigherOrderKT(extended).fit(log).predict_proba(log)
        seconds.append(time.perf_counter() - started)
    tracemalloc.start()
    HigherOrderKT(extended).fit(log).predict_proba(log)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(seconds), peak


def main() -> None:
    for extended in (False, True):
        costs = {name: cost(log_of(*shape), extended) for name, shape in SHAPES.items()}
        base_seconds, base_peak = costs["the base"]
        for name, (seconds, peak) in costs.items():
            print(
                f"{'Extended' if extended else 'HO-KT':9}{name:13}"
                f"{seconds:7.3f} s ({seconds / base_seconds:4.1f}x)"
                f"{peak / 1e6:6.0f} MB ({peak / base_peak:4.1f}x)"
            )


if __name__ == "__main__":
    main()
