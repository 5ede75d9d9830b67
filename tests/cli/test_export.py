import csv
import io

import pytest
from click.testing import CliRunner

from tagtrace.cli import main
from tagtrace.formats.response_log import read_response_log

QUESTION = {"prompt": "Which?", "choices": ["a", "b"], "answer": "a"}


@pytest.fixture
def export(instance, learner):
    def run(*options, fails=False):
        # A console that cannot show the titles must not change what is written.
        result = CliRunner(charset="latin-1").invoke(
            main,
            ["export", "--user", "Learner", "--format", "answers", *map(str, options)],
            env={"TAGTRACE_DATA": str(instance.settings.data)},
            catch_exceptions=False,
        )
        assert (result.exit_code != 0) == fails, result.output
        return result

    return run


def question_in(user, notebook):
    return user.post(f"/notebooks/{notebook}/questions", QUESTION)


def skills(result):
    return [row["skill"] for row in csv.DictReader(io.StringIO(result.stdout_bytes.decode()))]


def test_all_notebooks_are_in_one_order_with_skills_of_their_own(export, curator, learner, shared):
    followed = question_in(curator, shared)
    namesake, other = (question_in(learner, learner.notebook(title=t)) for t in ("Kitchen", "茶"))
    for question in (other, followed, namesake, other):
        learner.answer(question)
    curator.answer(followed)
    assert skills(export()) == [
        "茶: No topic",
        "Kitchen: No topic",
        "Kitchen: No topic (2)",
        "茶: No topic",
    ]
    assert "2 notebooks have that title" in export("--notebook", "Kitchen", fails=True).stderr


def test_one_notebook_goes_to_a_file_that_the_reader_takes(
    export, curator, learner, shared, tmp_path
):
    question = question_in(curator, shared)
    learner.answer(question, right=False)
    learner.answer(question_in(learner, learner.notebook(title="Other")))
    assert export("--notebook", "kitchen", "--output", tmp_path / "log.csv").stdout == ""
    rows = read_response_log(tmp_path / "log.csv").rows
    assert rows.to_numpy().tolist() == [["learner", "No topic", str(question["id"]), 0]]


def test_a_notebook_that_is_no_longer_shared_is_left_out(
    export, curator, learner, shared, tmp_path
):
    learner.answer(question_in(curator, shared))
    curator.browser().submit(f"/notebooks/{shared}/share", visibility="private")
    assert export().stdout_bytes == b"learner,skill,item,correct,time\r\n"
    (earlier := tmp_path / "log.csv").write_text("earlier")
    refused = export("--notebook", "Kitchen", "--output", earlier, fails=True)
    assert "no such notebook" in refused.stderr
    assert earlier.read_text() == "earlier"


def test_a_file_that_cannot_be_written_is_named(export, tmp_path):
    assert "absent" in export("--output", tmp_path / "absent" / "log.csv", fails=True).stderr
