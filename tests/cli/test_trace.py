import gzip
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.image import imread
from sklearn.metrics import log_loss

from tagtrace.cli import main
from tagtrace.learning import HigherOrderKT, simulate_log
from tests.support.tracing import SKILLS, small_log

BASELINES = ["KT per skill", "KT per student", "Majority class"]


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log = simulate_log(SKILLS.set_axis(list("wxyz")), 50, 8, random_state=0)
    log.to_csv("log.csv", index=False)
    return log


def trace(*arguments, fails=False):
    arguments = ["trace", "--curves", "1", *arguments]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert (result.exit_code != 0) == fails, result.output
    return result


def table(name, folder="log-trace"):
    return pd.read_csv(Path(folder, name), index_col=0)


def test_it_prints_the_comparison_and_writes_the_fit_to_the_whole_log(log):
    result = trace("log.csv")
    assert "1,600 answers by 50 learners on 4 skills" in result.stdout
    assert "Held out by learner: 320 answers by 10 learners" in result.stdout
    assert "Fitting HO-KT" in result.stderr
    assert "Warning" not in result.stderr
    comparison = table("comparison.csv")
    assert list(comparison.index) == ["HO-KT", *BASELINES]
    for name, row in comparison.iterrows():
        [line] = [line for line in result.stdout.splitlines() if line.startswith(name)]
        assert f"{row['accuracy']:.2%}" in line
        assert line.endswith(f"{row['log_loss']:.4f}")

    model = HigherOrderKT().fit(log)
    assert table("parameters.csv").to_numpy() == pytest.approx(
        model.parameters_.to_numpy(), abs=1e-3
    )
    assert table("learners.csv").sort_index()["theta"].tolist() == pytest.approx(
        model.learners_["theta"].tolist(), abs=1e-3
    )
    mastery = table("mastery.csv").set_index("skill", append=True).sort_index()
    assert mastery.to_numpy() == pytest.approx(model.mastery(log).to_numpy(), abs=1e-3)
    loaded = HigherOrderKT.load("log-trace/model.json")
    assert loaded.predict_proba(log) == pytest.approx(model.predict_proba(log), abs=1e-3)
    assert len(table("curves.csv")) == 4 * 8
    assert imread("log-trace/curves.png").std() > 0.02


def test_it_needs_no_server_and_makes_no_data_folder(log, monkeypatch):
    monkeypatch.setenv("TAGTRACE_DATA", "data")
    command = [sys.executable, "-X", "importtime", "-m", "tagtrace", "trace", "log.csv"]
    imports = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    assert "numba" in imports
    assert "flask" not in imports
    assert "sqlalchemy" not in imports
    assert sorted(path.name for path in Path().iterdir()) == ["log-trace", "log.csv"]


def test_a_shuffled_gzipped_export_gives_the_same_results(log):
    other = log.assign(when=log.index, correct=log["correct"].map({1: "TRUE", 0: "FALSE"}))
    other = other.rename(columns={"learner": "who"}).sample(frac=1, random_state=0)
    Path("other.csv.gz").write_bytes(gzip.compress(other.to_csv(sep=";", index=False).encode()))
    trace("log.csv")
    trace("other.csv.gz", "--learner", "who", "--time", "when")
    for name in ("comparison.csv", "parameters.csv", "mastery.csv"):
        assert Path("other-trace", name).read_bytes() == Path("log-trace", name).read_bytes()


def test_the_papers_split_the_extended_model_and_the_posterior(log):
    small_log(rows=300, learners=10).to_csv("log.csv", index=False)
    result = trace("log.csv", "--split", "pairs", "--extended", "--draws", "10")
    assert "Held out by learner-skill pair" in result.stdout
    assert list(table("comparison.csv").index) == ["HO-KT", "HO-KT, extended", *BASELINES]
    assert list(table("items.csv").index) == [0, 1, 2, 3]
    assert table("posterior.csv").shape == (15, 8)
    assert "Warning: The " in result.stderr


def test_another_log_can_be_the_test(log):
    log[:64].assign(learner="new").to_csv("test.csv", index=False)
    assert (
        "Tested on test.csv: 64 answers by 1 learner."
        in trace("log.csv", "--test", "test.csv").stdout
    )
    assert (
        "takes the place"
        in trace("log.csv", "--test", "test.csv", "--split", "pairs", fails=True).stderr
    )


def test_a_test_log_carries_on_where_the_first_ends_and_new_skills_are_counted(log):
    early = log.groupby(["learner", "skill"]).cumcount() < 4
    log[early].to_csv("log.csv", index=False)
    log[~early].replace({"skill": {"z": "new"}}).to_csv("later.csv", index=False)
    result = trace("log.csv", "--test", "later.csv")
    assert "taken to come after those of log.csv" in result.stdout
    assert "25% of these answers have no skill that the fit has seen" in result.stdout
    whole, model = (
        pd.concat(map(pd.read_csv, ["log.csv", "later.csv"])),
        HigherOrderKT().fit(log[early]),
    )
    expected = log_loss(
        whole["correct"][800:], model.predict_proba(whole, from_posterior=False)[800:]
    )
    assert table("comparison.csv").loc["HO-KT", "log_loss"] == pytest.approx(expected, abs=1e-4)
    assert "must be another log" in trace("log.csv", "--test", "./log.csv", fails=True).stderr


def test_one_learners_log_is_split_by_skill_or_else_only_fitted(log):
    log[log["learner"] == 0].to_csv("log.csv", index=False)
    assert "Held out by learner-skill pair" in trace("log.csv").stdout
    assert "one learner" in trace("log.csv", "--split", "learners", fails=True).stderr
    log[:1].to_csv("one.csv", index=False)
    assert "The models are not compared" in trace("one.csv").stdout
    assert len(table("mastery.csv", "one-trace")) == 1


def test_names_stay_text_in_spreadsheets_and_plots(log):
    names = {"w": "=1+1", "x": r"$\nope$ [/red]", "y": "分数", "z": "a" * 300}
    log.assign(skill=log["skill"].map(names)).to_csv("[log].csv", index=False)
    assert "Warning" not in trace("[log].csv", "--curves", "4", "-o", "out").stderr
    assert set(table("parameters.csv", "out").index) == {"'=1+1", *list(names.values())[1:]}


def test_a_bad_row_is_named_by_line_and_nothing_is_written(log):
    Path("log.csv").write_text("learner,skill,correct\na,s,1\n\na,s,maybe\n")
    assert "log.csv: Line 4: column 'correct' is 'maybe'" in trace("log.csv", fails=True).stderr
    assert not Path("log-trace").exists()


def test_nothing_is_overwritten_unasked(log):
    Path("log-trace").mkdir()
    Path("log-trace/items.csv").write_text("mine")
    Path("log-trace/notes.txt").write_text("mine")
    assert trace("log.csv").stdout.endswith("in log-trace-2\n")
    assert "--force" in trace("log.csv", "-o", "log-trace", fails=True).stderr
    refusal = trace("log-trace/items.csv", "-o", "log-trace", "--force", fails=True)
    assert "would replace the log" in refusal.stderr
    assert "cannot be written" in trace("log.csv", "-o", "log.csv/out", fails=True).stderr
    trace("log.csv", "-o", "log-trace", "--force")
    assert Path("log-trace/items.csv").read_text() == "mine"
    # Now the folder holds a run, whose files are not left to be taken for the next one's.
    trace("log.csv", "-o", "log-trace", "--force")
    assert not Path("log-trace/items.csv").exists()
    assert Path("log-trace/notes.txt").read_text() == "mine"
