import pytest

from tests.support.instance import PAGES, SUBJECT_WORDS, address, by_topic, topic_about

NAMES = list(PAGES)
COFFEE = NAMES[6:9]


def topics_of(user, notebook, which="topics"):
    return {topic["id"]: topic for topic in user.get(f"/notebooks/{notebook}/topics")[which]}


def edit(user, notebook, topic, status=None, **fields):
    return user.call("PATCH", f"/notebooks/{notebook}/topics/{topic}", fields, status)


def refit(instance, curator, notebook, **fields):
    curator.post(f"/notebooks/{notebook}/topics", fields)
    instance.work()
    return topics_of(curator, notebook)


def test_the_sample_course_has_its_five_topics_in_order(learner, course):
    listed = [topic["id"] for topic in learner.get(f"/notebooks/{course}/topics")["topics"]]
    assert listed == [topic_about(learner, course, word) for word in SUBJECT_WORDS]


def test_status_follows_the_model(instance, curator, shared):
    def status():
        return curator.get(f"/notebooks/{shared}/topics")["status"]

    assert status() == "empty"
    curator.add_pages(shared, NAMES[:1])
    assert status() == "fitting"
    instance.work()
    assert status() == "ready"
    curator.add_pages(shared, NAMES[:1])
    assert status() == "ready"


@pytest.mark.parametrize(
    ("pages", "status"),
    [
        ([["the and of", "1 2 3 !"]], "empty"),
        ([["Yeast"]], "ready"),
        ([["Yeast raises dough."]] * 9, "ready"),
        ([["Yeast raises dough."], ["of the"], ["酵母使面团发起来。"]], "ready"),
        ([[text for page in PAGES.values() for text in page.paragraphs]], "ready"),
    ],
)
def test_odd_notebooks_get_a_result(instance, curator, shared, pages, status):
    for number, paragraphs in enumerate(pages):
        page = {"url": address(number), "paragraphs": paragraphs}
        curator.post(f"/notebooks/{shared}/pages", page)
    question = {"prompt": "Is it?", "choices": ["a", "b"], "answer": "a"}
    question = curator.post(f"/notebooks/{shared}/questions", question)
    instance.work()
    curator.visit(address(0), {pages[0][0]: 60})
    curator.answer(question)
    mastery = curator.mastery(shared)
    assert (mastery["status"], bool(mastery["topics"])) == (status, status == "ready")
    assert all(0 <= t["low"] <= t["mastery"] <= t["high"] <= 1 for t in mastery["topics"])
    assert curator.get(f"/notebooks/{shared}/quiz")["id"] == question["id"]


def test_a_refit_keeps_topic_ids_and_progress(instance, curator, learner, shared):
    curator.add_pages(shared, NAMES[1:])
    instance.work()
    ids = [topic_about(learner, shared, word) for word in SUBJECT_WORDS]
    learner.read(COFFEE[0])
    before = by_topic(learner, shared, "mastery")
    curator.add_pages(shared, NAMES[:1])
    assert by_topic(learner, shared, "mastery") == before
    instance.work()
    assert [topic_about(learner, shared, word) for word in SUBJECT_WORDS] == ids
    assert by_topic(learner, shared, "mastery") == pytest.approx(before, abs=0.02)


def test_a_course_that_grows_page_by_page_moves_nobody(instance, curator, learner, shared):
    curator.add_pages(shared, NAMES[:6])
    instance.work()
    learner.read(NAMES[0])
    learner.read(NAMES[4])
    for name in NAMES[6:]:
        before, topics = by_topic(learner, shared, "mastery"), topics_of(learner, shared)
        curator.add_pages(shared, [name])
        instance.work()
        after, now = by_topic(learner, shared, "mastery"), topics_of(learner, shared)
        assert {key: after[key] for key in before} == pytest.approx(before, abs=0.03)
        assert all(now[key]["colour"] == topic["colour"] for key, topic in topics.items())
    pages = learner.get(f"/notebooks/{shared}/page-topics")["pages"]
    subjects = {(max(shares, key=shares.get), (int(key) - 1) // 3) for key, shares in pages.items()}
    assert len(subjects) == len(dict(subjects)), "A topic is the main one of two subjects"
    assert len({topic["colour"] for topic in now.values()}) == len(now) > 4


def test_removing_a_subject_ends_its_topic_alone(instance, curator, course):
    before, coffee = topics_of(curator, course), topic_about(curator, course, "coffee")
    for page in curator.get(f"/notebooks/{course}/pages")["items"][6:9]:
        curator.browser().submit(f"/notebooks/{course}/pages/{page['id']}/delete")
    instance.work()
    assert set(topics_of(curator, course)) == set(before) - {coffee}


def test_a_name_never_passes_to_another_subject(instance, curator, shared):
    curator.add_pages(shared, COFFEE)
    instance.work()
    for topic in topics_of(curator, shared):
        edit(curator, shared, topic, name=f"Coffee {topic}")
    browser = curator.browser()
    for page in curator.get(f"/notebooks/{shared}/pages")["items"]:
        browser.submit(f"/notebooks/{shared}/pages/{page['id']}/delete")
    curator.add_pages(shared, NAMES[3:6])
    instance.work()
    labels = [topic["label"] for topic in topics_of(curator, shared).values()]
    assert labels
    assert not [label for label in labels if "Coffee" in label]


def test_a_notebook_of_highlights_gains_topics_as_it_grows(instance, curator, shared):
    for name, page in PAGES.items():
        for paragraph in sorted(page.paragraphs, key=len)[-4:]:
            curator.annotate(shared, url=address(name), paragraph=paragraph)
            instance.work()
    assert len(topics_of(curator, shared)) >= 4


def test_a_second_page_leaves_the_first_ones_topic(instance, curator, shared):
    page = {"url": address("note"), "paragraphs": PAGES[NAMES[1]].paragraphs[:3]}
    curator.post(f"/notebooks/{shared}/pages", page)
    instance.work()
    before = topics_of(curator, shared)
    curator.add_pages(shared, COFFEE[:1])
    instance.work()
    assert set(topics_of(curator, shared)) > set(before)


def test_a_choice_lapses_when_its_topic_has_drifted_to_another_subject(instance, curator, shared):
    curator.add_pages(shared, NAMES[:1])
    (first,) = refit(instance, curator, shared, count=1)
    edit(curator, shared, first, name="Flour")
    labels = []
    for name in NAMES[6:]:
        curator.add_pages(shared, [name])
        instance.work()
        labels += [topic["label"] for topic in topics_of(curator, shared).values()]
    assert labels[0] == "Flour" != labels[-1]


def test_a_refit_leaves_a_topic_to_show(instance, curator, course):
    edit(curator, course, topic_about(curator, course, "coffee"), hidden=True)
    for page in curator.get(f"/notebooks/{course}/pages")["items"]:
        if page["url"] not in map(address, COFFEE):
            curator.browser().submit(f"/notebooks/{course}/pages/{page['id']}/delete")
    assert len(refit(instance, curator, course, count=1)) == 1


def test_no_label_repeats_a_curators_name(instance, curator, course):
    coffee, egg = (topic_about(curator, course, word) for word in ("coffee", "egg"))
    label = topics_of(curator, course)[coffee]["label"]
    edit(curator, course, coffee, name="Beans")
    edit(curator, course, egg, name=label)
    edit(curator, course, coffee, 422, name="")
    refit(instance, curator, course)
    assert edit(curator, course, coffee, name="")["label"] not in (label, "Beans")


def test_copies_of_pages_change_no_topic(instance, curator, course):
    before = topics_of(curator, course)
    for number in range(12):
        page = {"url": address(number), **vars(PAGES[COFFEE[0]])}
        curator.post(f"/notebooks/{course}/pages", page)
    instance.work()
    assert set(topics_of(curator, course)) == set(before)
    coffee = topic_about(curator, course, "coffee")
    assert curator.get(f"/notebooks/{course}/page-topics")["pages"]["27"][coffee] > 0.9


def test_one_huge_page_gets_a_topic_for_each_of_its_subjects(instance, curator, shared):
    texts = [text for page in PAGES.values() for text in page.paragraphs]
    curator.post(f"/notebooks/{shared}/pages", {"url": address("all"), "paragraphs": texts})
    instance.work()
    refit(instance, curator, shared, count=5)
    assert len({topic_about(curator, shared, word) for word in SUBJECT_WORDS}) == 5


def test_the_curator_sets_the_number_and_can_hand_it_back(instance, curator, course):
    before = topics_of(curator, course)
    for count in (1, 3, 12):
        assert len(refit(instance, curator, course, count=count)) == count
    page = {"url": address("tea"), "paragraphs": ["Steep green tea leaves in a teapot."] * 40}
    curator.post(f"/notebooks/{course}/pages", page)
    instance.work()
    assert len(topics_of(curator, course)) == curator.get(f"/notebooks/{course}/topics")["count"]
    assert len(before) <= len(refit(instance, curator, course)) <= len(before) + 1
    for count in (0, 51, True, "many"):
        refusal = curator.post(f"/notebooks/{course}/topics", {"count": count}, status=422)
        assert refusal["message"].startswith("count")


def test_a_name_shows_at_once_and_outlasts_refits(instance, curator, learner, course):
    coffee = topic_about(curator, course, "coffee")
    automatic, version = topics_of(curator, course)[coffee], learner.mastery(course)["version"]
    assert edit(curator, course, coffee, name=" The  bean ")["label"] == "The bean"
    mastery = learner.get(f"/notebooks/{course}/mastery", version=version)
    assert mastery["status"] == "ready"
    assert "The bean" in [topic["label"] for topic in mastery["topics"]]
    refusal = edit(curator, course, topic_about(curator, course, "egg"), 422, name="the BEAN")
    assert refusal["message"].startswith("name")
    assert refit(instance, curator, course)[coffee] == automatic | {"label": "The bean"}
    assert edit(curator, course, coffee, name="") == automatic


def test_a_named_topic_that_ends_has_its_name_when_it_returns(instance, curator, course):
    for topic in topics_of(curator, course):
        edit(curator, course, topic, name=f"Part {topic}")
    before = topics_of(curator, course)
    ended = set(before) - set(refit(instance, curator, course, count=2))
    assert len(ended) == 3
    edit(curator, course, min(ended), 404, name="Gone")
    assert refit(instance, curator, course) == before


def test_a_hidden_topic_is_nowhere_and_moves_no_other(instance, curator, learner, course):
    coffee = topic_about(curator, course, "coffee")
    for name in (NAMES[0], COFFEE[0]):
        learner.read(name)
    before = learner.mastery(course)["topics"]
    others = by_topic(learner, course, "mastery")
    del others[coffee]
    edit(curator, course, coffee, hidden=True)

    assert by_topic(learner, course, "mastery") == others
    for figure in ("proportion", "size"):
        assert sum(by_topic(learner, course, figure).values()) == pytest.approx(1)
    assert set(topics_of(learner, course)) == set(others)
    assert not topics_of(learner, course, "hidden")
    assert set(topics_of(curator, course, "hidden")) == {coffee}
    for question in curator.get(f"/notebooks/{course}/questions")["items"]:
        assert set(question["topics"]) == set(others)
        assert sum(question["topics"].values()) == pytest.approx(1)
    for shares in learner.get(f"/notebooks/{course}/page-topics")["pages"].values():
        assert coffee not in shares
    suggested = {page["url"] for page in learner.get(f"/notebooks/{course}/next")["items"]}
    assert suggested.isdisjoint(map(address, COFFEE))

    assert coffee not in refit(instance, curator, course)
    edit(curator, course, coffee, hidden=False)
    assert learner.mastery(course)["topics"] == before


def test_the_last_topic_cannot_be_hidden_nor_another_notebooks_edited(curator, course):
    *most, last = topics_of(curator, course)
    for topic in most:
        edit(curator, course, topic, hidden=True)
    assert edit(curator, course, last, 422, hidden=True)["message"].startswith("hidden")
    edit(curator, curator.notebook(), last, 404, name="Mine")


@pytest.mark.parametrize("withdrawal", ["made private", "untagged", "deleted"])
def test_a_tag_labels_a_topic_only_while_followers_can_see_it(
    instance, curator, learner, course, withdrawal
):
    marks = [
        {"url": address(name), "paragraph": text, "tags": ["barista craft"]}
        for name in COFFEE
        for text in PAGES[name].paragraphs[2:4]
    ]
    ids = [curator.annotate(course, **mark)["id"] for mark in marks]
    instance.work()
    coffee = topic_about(learner, course, "coffee")
    assert "barista craft" in topics_of(learner, course)[coffee]["label"].lower()
    for uuid, mark in zip(ids, marks, strict=True):
        if withdrawal == "deleted":
            curator.delete(f"/annotations/{uuid}")
        else:
            change = {"private": True} if withdrawal == "made private" else {"tags": []}
            curator.annotate(course, uuid, **mark | change, base_revision=1)
    instance.work()
    assert "barista" not in str(topics_of(learner, course)).lower()


def test_a_changed_title_leaves_the_labels(instance, curator, shared):
    for title in ("Sourdough", "Gluten"):
        page = {"url": address("a"), **vars(PAGES[NAMES[0]]), "title": title}
        page["paragraphs"] = ["Sourdough needs gluten."]
        curator.post(f"/notebooks/{shared}/pages", page | {"kinds": []})
        assert curator.get(f"/notebooks/{shared}/topics")["status"] == "fitting"
        instance.work()
        (topic,) = topics_of(curator, shared).values()
        assert title in topic["label"]


def test_a_new_note_needs_no_refit(instance, curator, course):
    mark = {"url": address(NAMES[0]), "paragraph": PAGES[NAMES[0]].paragraphs[1], "tags": ["flour"]}
    uuid = curator.annotate(course, **mark)["id"]
    instance.work()
    curator.annotate(course, uuid, **mark, note="A thought", base_revision=1)
    assert curator.get(f"/notebooks/{course}/topics")["status"] == "ready"
