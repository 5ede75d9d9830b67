"""Least ESS per CPU second on the paper's synthetic design, beside JAGS, and the two posteriors.

    python -m scripts.tracing.sampler MODEL.jags

MODEL is HO-KT in the BUGS language. It is given N learners, J skills and R rows, of which the
first F are first attempts; and for each row ``student``, ``skill``, the answer ``Y`` and ``prev``,
the row of the attempt before. Its hidden states are ``K``.

JAGS starts from the true states and parameters. From its own start it is still far from the
posterior after 1,800 sweeps.
"""

import argparse
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tagtrace.learning import HigherOrderKT, simulate_log
from tagtrace.learning.tracing.chances import PARAMETERS
from tagtrace.learning.tracing.draws import Draws
from tests.support.tracing import SKILLS

CHAINS = 4


def in_r(vectors: dict[str, Any]) -> str:
    return "".join(
        f"{key} <- c({', '.join(map(str, values))})\n" for key, values in vectors.items()
    )


def jags(model: Path, log: pd.DataFrame, warmup: int, draws: int) -> tuple[float, Draws]:
    rows = log.assign(attempt=log.groupby(["learner", "skill"]).cumcount())
    rows = rows.sort_values(["attempt", "learner", "skill"])
    pairs = int((rows["attempt"] == 0).sum())
    data = {
        "N": [rows["learner"].nunique()],
        "J": [len(SKILLS)],
        "F": [pairs],
        "R": [len(rows)],
        "student": rows["learner"] + 1,
        "skill": rows["skill"] + 1,
        "Y": rows["correct"],
        "prev": np.maximum(np.arange(len(rows)) + 1 - pairs, 1),
    }
    truth = {"K": rows["known"].astype(int), **SKILLS}
    script = [
        f'model in "{model.resolve()}"',
        'data in "data.R"',
        f"compile, nchains({CHAINS})",
        *(f'parameters in "start{k}.R", chain({k + 1})' for k in range(CHAINS)),
        "initialize",
        f"update {warmup}",
        *(f"monitor {name}" for name in PARAMETERS),
        f"update {draws}",
        "coda *",
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "data.R").write_text(in_r(data))
        for k in range(CHAINS):
            seed = f'.RNG.name <- "base::Mersenne-Twister"\n.RNG.seed <- {k + 1}\n'
            (folder / f"start{k}.R").write_text(in_r(truth) + seed)
        (folder / "script").write_text("\n".join(script) + "\n")
        subprocess.run(["jags", "script"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        found = [np.loadtxt(folder / f"CODAchain{k + 1}.txt")[:, 1] for k in range(CHAINS)]
    values = np.reshape(found, (CHAINS, len(PARAMETERS), len(SKILLS), draws)).transpose(1, 0, 3, 2)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime, Draws(
        zip(PARAMETERS, values, strict=True), SKILLS.index, 0
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--attempts", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--jags-draws", type=int, default=3000, help="after a fifth as many dropped"
    )
    arguments = parser.parse_args()
    log = simulate_log(
        SKILLS, learners=100, attempts=arguments.attempts, random_state=arguments.seed
    )
    model = HigherOrderKT(random_state=arguments.seed)
    model.sample(log, chains=2, draws=400)
    started = time.process_time()
    draws = model.sample(log, chains=CHAINS)
    runs = {"Tagtrace": (time.process_time() - started, draws)}
    runs["JAGS"] = jags(arguments.model, log, arguments.jags_draws // 5, arguments.jags_draws)

    ours, theirs = summaries = [draws.summary() for _, draws in runs.values()]
    rates = []
    for (name, (seconds, _)), summary in zip(runs.items(), summaries, strict=True):
        ess, r_hat = summary["ess"].min(), summary["r_hat"].max()
        rates.append(ess / seconds)
        print(f"{name:9}{seconds:7.1f} CPU s, least ESS {ess:.0f}, R-hat {r_hat:.3f}")
    print(f"ESS a second: {rates[0]:.0f} against {rates[1]:.2f}, {rates[0] / rates[1]:.0f}x")
    apart, spreads = (ours["mean"] - theirs["mean"]).abs(), ours["sd"] / theirs["sd"]
    errors = apart / np.hypot(ours["mcse"], theirs["mcse"])
    print(f"Means differ by up to {(apart / ours['sd']).max():.2f} s.d., {errors.max():.1f} MCSE")
    print(f"The ratios of the s.d. are {spreads.min():.2f} to {spreads.max():.2f}")
    print(pd.concat([ours[["mean", "sd"]], theirs[["mean", "sd"]]], axis=1, keys=runs).round(3))


if __name__ == "__main__":
    main()
