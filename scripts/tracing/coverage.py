"""How often 95% intervals hold the truth, over many logs of the paper's synthetic design.

python -m scripts.tracing.coverage [--sets N]
"""

import argparse

import pandas as pd

from tagtrace.learning import HigherOrderKT, simulate_log
from tests.support.tracing import SKILLS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=100)
    truth, covered, states = SKILLS.unstack(), [], []
    for seed in range(parser.parse_args().sets):
        log = simulate_log(SKILLS, learners=100, attempts=100, random_state=seed)
        model = HigherOrderKT(random_state=seed)
        summary = model.sample(log, chains=2, draws=500, warmup=200).summary()
        covered.append((summary["low"] < truth) & (truth < summary["high"]))
        known = model.fit(log).trace(log)["known_smoothed"] > 0.5
        states.append({"recovered": (known == log["known"]).mean(), "known": log["known"].mean()})
    print(pd.concat(covered).groupby(level=0).mean().round(3).to_string())
    print("Hidden states:", pd.DataFrame(states).mean().round(4).to_dict())


if __name__ == "__main__":
    main()
