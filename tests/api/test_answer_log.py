import csv
import io
from datetime import UTC, datetime

from tagtrace.formats.response_log import read_response_log
from tests.support.instance import topic_about

QUESTION = {"prompt": "Which?", "choices": ["a", "b"], "answer": "a"}


def exported(user, notebook):
    reply = user.request("GET", f"/notebooks/{notebook}/answers.csv")
    assert (reply.status_code, reply.content_type) == (200, "text/csv; charset=utf-8")
    return reply.text


def column(user, notebook, name):
    return [row[name] for row in csv.DictReader(io.StringIO(exported(user, notebook)))]


def question_on(curator, notebook, topic):
    questions = curator.get(f"/notebooks/{notebook}/questions")["items"]
    return max(questions, key=lambda question: question["topics"][topic])


def test_answers_come_back_through_the_reader(curator, learner, course, tmp_path):
    coffee, egg = (topic_about(curator, course, word) for word in ("coffee", "egg"))
    curator.call("PATCH", f"/notebooks/{course}/topics/{coffee}", {"name": 'Café, "noir"'})
    labels = {t["id"]: t["label"] for t in learner.get(f"/notebooks/{course}/topics")["topics"]}
    on_coffee, on_egg = (question_on(curator, course, topic) for topic in (coffee, egg))
    started = datetime.now(UTC)
    for question, right in ((on_coffee, False), (on_egg, True), (on_coffee, True)):
        learner.answer(question, right)

    (path := tmp_path / "answers.csv").write_bytes(exported(learner, course).encode())
    assert read_response_log(path).rows.to_dict("list") == {
        "learner": ["learner"] * 3,
        "skill": ['Café, "noir"', labels[egg], 'Café, "noir"'],
        "item": [str(question["id"]) for question in (on_coffee, on_egg, on_coffee)],
        "correct": [0, 1, 1],
    }
    first, second, third = map(datetime.fromisoformat, column(learner, course, "time"))
    assert started <= first <= second <= third <= datetime.now(UTC)


def test_each_person_gets_only_their_own_answers_in_that_notebook(curator, learner, shared):
    question = curator.post(f"/notebooks/{shared}/questions", QUESTION)
    learner.answer(question)
    learner.answer(learner.post(f"/notebooks/{learner.notebook()}/questions", QUESTION))
    assert exported(curator, shared) == "learner,skill,item,correct,time\r\n"
    curator.answer(question, right=False)
    assert column(curator, shared, "correct") == ["0"]
    assert column(learner, shared, "correct") == ["1"]


def test_a_hidden_topic_is_not_named_and_a_new_question_is_not_guessed(curator, learner, course):
    coffee, egg = (topic_about(curator, course, word) for word in ("coffee", "egg"))
    for topic in (coffee, egg):
        learner.answer(question_on(curator, course, topic))
    learner.answer(curator.post(f"/notebooks/{course}/questions", QUESTION))
    curator.call("PATCH", f"/notebooks/{course}/topics/{coffee}", {"hidden": True})
    curator.call("PATCH", f"/notebooks/{course}/topics/{egg}", {"name": "No topic"})
    assert column(learner, course, "skill") == ["No topic (2)", "No topic", "No topic (2)"]


def test_a_curators_label_cannot_run_in_a_followers_spreadsheet(curator, learner, course):
    egg = topic_about(curator, course, "egg")
    curator.call("PATCH", f"/notebooks/{course}/topics/{egg}", {"name": "=1+1"})
    learner.answer(question_on(curator, course, egg))
    assert column(learner, course, "skill") == ["'=1+1"]


def test_the_mastery_page_offers_answers_even_to_a_retired_question(curator, learner, shared):
    def link(user):
        page = user.browser().page(f"/notebooks/{shared}/mastery")
        return page.find("a", string="Download your answers")

    question = curator.post(f"/notebooks/{shared}/questions", QUESTION)
    learner.answer(question)
    retiring = curator.browser().submit(f"/notebooks/{shared}/questions/{question['id']}/retire")
    assert retiring.status_code == 303
    assert link(curator) is None
    reply = learner.browser().get(link(learner)["href"])
    assert reply.headers["Content-Disposition"] == "attachment; filename=tagtrace-answers-1.csv"
    assert reply.headers["Cache-Control"] == "no-store"
    assert reply.text == exported(learner, shared)
    assert column(learner, shared, "skill") == ["No topic"]


def test_the_openapi_document_says_that_the_reply_is_csv(instance):
    paths = instance.browser().get("/openapi.json").json["paths"]
    replies = paths["/api/v1/notebooks/{notebook_id}/answers.csv"]["get"]["responses"]
    assert replies["200"]["content"] == {"text/csv": {"schema": {"type": "string"}}}
