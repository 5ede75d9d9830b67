"""Run by pyBKT's own interpreter: TRAIN.csv TEST.csv OUT.npz. It times a default fit."""

import sys
import time

import numpy as np
import pandas as pd
from pyBKT.fit import E_step  # noqa: F401 (only the compiled build has it)
from pyBKT.models import Model


def read(path: str) -> pd.DataFrame:
    log = pd.read_csv(path)
    skill = "s" + log["skill"].astype(str)
    columns = {"user_id": log["learner"], "skill_name": skill, "correct": log["correct"]}
    return pd.DataFrame({"order_id": log.index, **columns})


train, test = map(read, sys.argv[1:3])
seconds = []
for seed in range(3):
    model, data = Model(seed=seed), train.copy()
    started = time.perf_counter()
    model.fit(data=data)
    seconds.append(time.perf_counter() - started)
predicted = model.predict(data=test).sort_values("order_id")["correct_predictions"]
np.savez(sys.argv[3], seconds=np.median(seconds), predicted=predicted.to_numpy(float))
