import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tagtrace.learning import HigherOrderKT
from tests.support.tracing import small_log

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("extended", [False, True])
@pytest.mark.parametrize(
    "names", [[7, 8, 9], ["007", "NA", "é\n"], pd.date_range("2024", periods=3)]
)
def test_a_saved_model_is_the_same_when_loaded(tmp_path, extended, names):
    log = small_log(rows=400)
    log["learner"] = np.array(names)[pd.factorize(log["learner"])[0]]
    model = HigherOrderKT(extended).fit(log)
    model.save(tmp_path / "model.json")
    # As a formatter would leave it.
    tidied = json.dumps(
        json.loads((tmp_path / "model.json").read_bytes()), sort_keys=True, indent=2
    )
    (tmp_path / "tidied.json").write_text(tidied, encoding="utf-8-sig")
    for name in ("model.json", "tidied.json"):
        loaded = HigherOrderKT.load(tmp_path / name)
        assert loaded.extended == extended
        assert (loaded.predict_proba(log) == model.predict_proba(log)).all()
        pd.testing.assert_frame_equal(loaded.parameters_, model.parameters_, check_like=True)
        assert sorted(loaded.learners_["theta"]) == pytest.approx(sorted(model.learners_["theta"]))


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.json")), ids=lambda path: path.name)
def test_a_model_that_a_release_saved_predicts_what_it_did(path):
    log = pd.read_csv(path.with_suffix(".csv"))
    predicted = HigherOrderKT.load(path).predict_proba(log)
    assert predicted == pytest.approx(log["predicted"].to_numpy(), abs=1e-6)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda saved: saved.update(version=2), "version"),
        (lambda saved: saved.pop("skills"), "skills: Field required"),
        (lambda saved: saved["skills"]["columns"].pop("slip"), "a column for slip"),
        (lambda saved: saved["skills"]["columns"].update(learn=[2, 2, 2]), "from 0 to 1"),
        (lambda saved: saved["skills"]["ids"].pop(), "Length"),
        (lambda saved: saved["learners"].update(ids=[1, "1", 2]), "listed twice"),
        (lambda saved: saved["learners"]["columns"].pop("3"), "'3'"),
        (lambda saved: saved["layer"]["weights"].pop(), "reshape"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(tmp_path, damage, reason):
    saved = json.loads(HigherOrderKT(extended=True).fit(small_log()).to_json())
    damage(saved)
    (tmp_path / "model.json").write_text(json.dumps(saved))
    with pytest.raises(ValueError, match=f"not a model that this version.*{reason}"):
        HigherOrderKT.load(tmp_path / "model.json")
