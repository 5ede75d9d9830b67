import json
from uuid import uuid4

import pytest

from tagtrace.demo.seed import COURSE
from tests.support.instance import PAGES, SUBJECT_WORDS, address, by_topic, topic_about

NAMES = list(PAGES)
COFFEE = NAMES[6:9]
TWENTY_WORDS = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrst")


def questions_on(curator, notebook, topic):
    questions = curator.get(f"/notebooks/{notebook}/questions")["items"]
    return [question for question in questions if question["topics"][topic] > 0.5]


@pytest.fixture
def one_paragraph(curator, shared):
    page = {"url": "https://example.org/a", "paragraphs": [TWENTY_WORDS]}
    curator.post(f"/notebooks/{shared}/pages", page)
    return shared


def test_reading_one_subject_moves_that_topic(learner, course):
    coffee = topic_about(learner, course, "coffee")
    assert set(by_topic(learner, course, "proportion").values()) == {0}
    before = by_topic(learner, course, "mastery")
    for name in COFFEE:
        learner.read(name)
    proportions = by_topic(learner, course, "proportion")
    assert sum(proportions.values()) == pytest.approx(1)
    assert proportions[coffee] > 0.9
    assert by_topic(learner, course, "coverage")[coffee] > 0.9
    gains = {k: v - before[k] for k, v in by_topic(learner, course, "mastery").items()}
    assert gains.pop(coffee) > 0.2
    assert all(0 <= gain < 0.03 for gain in gains.values())


def test_a_version_holds_until_the_record_changes(learner, course):
    path, version = f"/notebooks/{course}/mastery", learner.mastery(course)["version"]
    learner.get(path, version=version, status=204)
    learner.read(COFFEE[0])
    assert learner.get(path, version=version)["words_read"] > 0


def test_reading_is_private_to_the_reader(curator, learner, course):
    learner.read(COFFEE[0])
    assert curator.mastery(course)["words_read"] == 0


def test_credit_is_five_words_a_second_up_to_the_whole_paragraph(learner, one_paragraph):
    def words_after(seconds, visit_id):
        learner.visit("http://example.org/a#x", {TWENTY_WORDS: seconds}, visit_id)
        return learner.mastery(one_paragraph)["words_read"]

    # A running total: repeated, late, then larger. Then a second visit, and an idle tab.
    assert [words_after(seconds, "first") for seconds in (1, 1, 0.4, 2)] == [5, 5, 5, 10]
    assert words_after(1, "second") == 15
    assert words_after(9000, "third") == 20


def test_a_lightly_edited_paragraph_counts_and_other_text_is_not_kept(
    instance, learner, one_paragraph
):
    private = "Dear customer your balance this month is far lower than we had hoped"
    learner.visit("https://example.org/a", {private: 60})
    assert learner.mastery(one_paragraph)["words_read"] == 0
    assert learner.visit("https://bank.example/", {private: 60}) == {"kept": 0}
    assert not any("customer" in line or "bank.example" in line for line in instance.dump())
    learner.visit("https://example.org/a", {TWENTY_WORDS.replace("wordk", "changed"): 60})
    assert learner.mastery(one_paragraph)["words_read"] == 20


def test_copies_of_a_paragraph_share_its_time(curator, learner, shared):
    curator.post(
        f"/notebooks/{shared}/pages", {"url": address(0), "paragraphs": [TWENTY_WORDS] * 3}
    )
    learner.visit(address(0), {TWENTY_WORDS: 3, TWENTY_WORDS.upper(): 1})
    assert learner.mastery(shared)["words_read"] == 20


def test_credit_returns_with_a_paragraph_that_is_highlighted_again(curator, learner, shared):
    first = curator.annotate(shared, paragraph=TWENTY_WORDS)
    learner.visit(first["url"], {TWENTY_WORDS: 60})
    curator.delete(f"/annotations/{first['id']}")
    curator.annotate(shared, paragraph=TWENTY_WORDS)
    assert learner.mastery(shared)["words_read"] == 20


def test_a_lone_learner_keeps_their_progress_after_deleting_a_mark(learner):
    notebook = learner.notebook()
    mark = learner.annotate(notebook, capture={"paragraphs": [TWENTY_WORDS]})
    learner.visit(mark["url"], {TWENTY_WORDS: 60})
    learner.delete(f"/annotations/{mark['id']}")
    assert learner.mastery(notebook)["words_read"] == 20


def test_a_long_report_counts_every_visit(learner, one_paragraph):
    visit = {
        "url": "https://example.org/a",
        "started_at": "2027-01-02T10:00:00Z",
        "paragraphs": [{"text": TWENTY_WORDS, "seconds": 0.04}],
    }
    visits = [visit | {"id": str(number)} for number in range(45)]
    assert learner.post("/reading", {"visits": visits}) == {"kept": 45}
    assert learner.mastery(one_paragraph)["words_read"] == 9


def test_a_page_that_redirects_is_the_same_page_where_it_ends(instance, curator, shared, site):
    end = site.put("/book/", "<p>Yeast raises dough.")
    start = site.put("/book", status=301, headers={"Location": "/book/"})
    curator.post(f"/notebooks/{shared}/pages", {"url": start})
    instance.work()
    curator.annotate(shared, url=end)
    curator.visit(end, {"Yeast raises dough.": 60})
    assert [page["url"] for page in curator.get(f"/notebooks/{shared}/pages")["items"]] == [start]
    assert len(curator.get("/annotations", url=start)["items"]) == 1
    assert curator.mastery(shared)["words_read"] == 3


def test_a_copy_at_another_address_counts(learner, one_paragraph):
    learner.visit("https://mirror.example/", {TWENTY_WORDS.upper(): 60})
    assert learner.mastery(one_paragraph)["words_read"] == 20


def test_credit_survives_a_recapture(curator, learner, one_paragraph):
    def words_after(*paragraphs):
        page = {"url": "https://example.org/a", "paragraphs": paragraphs}
        curator.post(f"/notebooks/{one_paragraph}/pages", page)
        return learner.mastery(one_paragraph)["words_read"]

    learner.visit("https://example.org/a", {TWENTY_WORDS: 60})
    assert words_after("A new opening", TWENTY_WORDS + " more") == 21
    assert words_after("Please sign in") == 0
    assert words_after(TWENTY_WORDS) == 20


def test_questions_get_the_topic_of_their_page(curator, course):
    written = json.loads((COURSE / "questions.json").read_bytes())
    stored = curator.get(f"/notebooks/{course}/questions")["items"]
    topics = [topic_about(curator, course, word) for word in SUBJECT_WORDS]
    for source, question in zip(written, stored, strict=True):
        weights = question["topics"]
        assert sum(weights.values()) == pytest.approx(1)
        assert max(weights, key=weights.get) == topics[NAMES.index(source["page"]) // 3]


def test_answers_move_mastery_at_once(curator, learner, course):
    coffee, knife = (topic_about(learner, course, word) for word in ("coffee", "knife"))
    before = {topic["id"]: topic for topic in learner.mastery(course)["topics"]}
    for question in questions_on(curator, course, coffee):
        reply = learner.answer(question)
        assert (reply["correct"], reply["answer"]) == (True, question["answer"])
        assert reply["source"]["url"] in map(address, COFFEE)
    for question in questions_on(curator, course, knife):
        assert not learner.answer(question, right=False)["correct"]
    after = {topic["id"]: topic for topic in learner.mastery(course)["topics"]}
    assert after[coffee]["mastery"] > 0.7
    assert after[knife]["mastery"] < before[knife]["mastery"]
    assert (after[coffee]["right"], after[coffee]["answered"], after[knife]["right"]) == (8, 8, 0)


def test_the_first_answer_under_an_id_stands(curator, learner, course):
    question, other = curator.get(f"/notebooks/{course}/questions")["items"][:2]
    uuid = uuid4()
    learner.answer(question, right=False, uuid=uuid)
    before = learner.mastery(course)
    assert not learner.answer(question, right=True, uuid=uuid)["correct"]
    learner.put(f"/answers/{uuid}", {"question_id": other["id"], "response": "x"}, status=422)
    assert learner.mastery(course) == before


def test_a_wrong_answer_after_reading_is_worse_than_one_before(instance, curator, course):
    coffee = topic_about(curator, course, "coffee")
    results = []
    for name, reads_first in (("early", True), ("late", False)):
        user = instance.user(name)
        user.put(f"/notebooks/{course}/follow")
        for reading in (reads_first, not reads_first):
            for name in COFFEE if reading else []:
                user.read(name)
            for question in [] if reading else questions_on(curator, course, coffee):
                user.answer(question, right=False)
        results.append(by_topic(user, course, "mastery")[coffee])
    assert results[0] < results[1] - 0.1


def test_a_question_newer_than_the_model_counts_and_leaves_the_topics(instance, curator, course):
    topics = curator.get(f"/notebooks/{course}/topics")
    question = {"prompt": "What does a burr grinder grind?", "choices": ["coffee", "ice"]}
    question = curator.post(f"/notebooks/{course}/questions", question | {"answer": "coffee"})
    before = by_topic(curator, course, "mastery")
    curator.answer(question)
    assert all(v > before[k] for k, v in by_topic(curator, course, "mastery").items())
    instance.work()
    assert curator.get(f"/notebooks/{course}/topics") == topics
    assert len(questions_on(curator, course, topic_about(curator, course, "coffee"))) == 9


def test_the_quiz_hides_the_key_and_asks_everything_before_it_repeats(curator, learner, course):
    bank = {q["id"]: q for q in curator.get(f"/notebooks/{course}/questions")["items"]}
    asked = []
    for turn in range(41):
        question = learner.get(f"/notebooks/{course}/quiz")
        assert set(question) == {"id", "prompt", "choices"}
        learner.answer(bank[question["id"]], right=turn != 3)
        asked.append(question["id"])
    assert set(asked[:40]) == set(bank)
    assert asked[40] == asked[3]


def test_the_quiz_starts_with_what_has_been_read(curator, learner, course):
    learner.read(COFFEE[1])
    asked = learner.get(f"/notebooks/{course}/quiz")["id"]
    bank = {q["id"]: q for q in curator.get(f"/notebooks/{course}/questions")["items"]}
    assert learner.answer(bank[asked])["source"]["url"] == address(COFFEE[1])


def test_next_offers_the_first_unread_page_of_the_weakest_topics(learner, course):
    for name in [*NAMES[:3], COFFEE[0]]:
        learner.read(name)
    urls = [page["url"] for page in learner.get(f"/notebooks/{course}/next")["items"]]
    assert set(urls[:3]) == {address(NAMES[first]) for first in (3, 9, 12)}
    assert urls[3:] == [address(COFFEE[1])]
