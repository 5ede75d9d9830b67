import numpy as np
import pytest

from tagtrace.learning.arrays import shares
from tagtrace.learning.naming.labels import Passage, describe_topics
from tagtrace.learning.words import count_stems, stems_of

MEMORY = (
    "How Memory Works",
    [
        "People remember a list better after a pause. The memory of it settles overnight.",
        "We remember faces for years, but the memory of a name fades. Rehearsal helps a memory.",
        "To remember a number, repeat it. Without rehearsal, the memory is gone in a minute.",
    ],
)
CONDITIONING = (
    "Classical Conditioning",
    [
        "In classical conditioning, a bell comes before the food. Pavlov rang it for a dog.",
        "The dog drools at the bell. That is classical conditioning, as Pavlov found.",
        "A fear can be the result of classical conditioning. The bell alone then brings it on.",
    ],
)
GENES = (
    "",
    [
        "A cell copies its DNA, and reads the mRNA. Tools in C++ compare the DNA of two cells.",
        "The mRNA leaves the nucleus, but the DNA stays. A program in C++ counts the genes.",
    ],
)


def describe(pages, language="en", *, topics=None, tags=None, page_tags=None, previous=None):
    """Page n is on topic n, or on ``topics[n]``. ``tags`` go by the passage's position."""
    topics = topics or range(len(pages))
    texts = [(page, text) for page, (_, paragraphs) in enumerate(pages) for text in paragraphs]
    passages = [
        Passage(page, language, "text", text, (tags or {}).get(row, ()))
        for row, (page, text) in enumerate(texts)
    ]
    stems = [stems_of(passage.text, language) for passage in passages]
    vocabulary = sorted({stem for passage in stems for stem in passage})
    mixes = shares(np.eye(max(topics) + 1)[[topics[page] for page, _ in texts]] + 0.02)
    distributions = shares(mixes.T @ count_stems(stems, vocabulary) + 0.01)
    titles = {page: title for page, (title, _) in enumerate(pages)}
    previous = previous or [None] * len(distributions)
    return describe_topics(
        vocabulary, distributions, passages, stems, mixes, titles, page_tags or {}, previous
    )


def labels(*args, **kwargs):
    return [topic.label for topic in describe(*args, **kwargs)]


def test_labels_are_nouns_and_phrases_in_sentence_case():
    assert labels([MEMORY, CONDITIONING]) == ["Memory", "Classical conditioning"]


@pytest.mark.parametrize("title", ["", "My Notes"])
def test_the_text_is_enough_when_titles_say_nothing(title):
    first, second = labels([(title, MEMORY[1]), (title, CONDITIONING[1])])
    assert first == "Memory"
    assert "classical conditioning" in second.lower()


@pytest.mark.parametrize("pattern", ["3.2 {} | Bell Academy", "Bell Academy - {}"])
def test_a_sites_name_and_numbering_stay_out(pattern):
    pages = [(pattern.format(title), text) for title, text in (MEMORY, CONDITIONING)]
    assert labels(pages) == ["Memory", "Classical conditioning"]


def test_two_subjects_of_one_topic_are_joined():
    sleep = ("Sleep", ["A night of sleep has stages.", "The need for sleep, and lack of sleep."])
    dreams = ("Dreams", ["The plots of dreams are odd.", "The dreams fade, as all dreams do."])
    label, _ = labels([sleep, dreams, MEMORY], topics=[0, 0, 1])
    assert label in ("Sleep and dreams", "Dreams and sleep")


def test_words_are_spelled_as_the_pages_spell_them():
    genes, conditioning = describe([GENES, CONDITIONING])
    assert genes.words[0] == "DNA"
    assert {"mRNA", "C++"} < set(genes.words)
    assert {"Pavlov", "bell", "classical conditioning"} < set(conditioning.words)
    assert len(set(genes.words)) == 10


def test_a_word_that_all_topics_use_ranks_below_a_rarer_one_of_its_own():
    first, *_ = describe(
        [
            ("", [f"Water, water, water, water. {own}, {own}, {own}."])
            for own in ("tea", "ice", "fog")
        ]
    )
    assert first.words[:2] == ["tea", "water"]


def test_a_tag_on_one_topics_passages_names_it_though_the_pages_never_say_it():
    tags = dict.fromkeys([3, 4, 5], ("associative-learning",))
    assert labels([MEMORY, CONDITIONING], tags=tags) == ["Memory", "Associative learning"]


def test_a_tag_on_a_page_names_its_topic():
    assert labels([MEMORY, GENES], page_tags={1: ["genetics"]}) == ["Memory", "Genetics"]


@pytest.mark.parametrize("tag", ["todo", "Important", "to-read", "week 3", "wichtig", "⭐", "重要"])
def test_a_housekeeping_tag_is_no_label(tag):
    tags = dict.fromkeys([0, 1, 2], (tag,))
    assert labels([MEMORY, CONDITIONING], tags=tags, page_tags={0: [tag]})[0] == "Memory"


def test_a_tag_on_every_topic_is_no_label():
    page_tags = {page: ["science"] for page in range(3)}
    assert (
        "science"
        not in " ".join(labels([MEMORY, CONDITIONING, GENES], page_tags=page_tags)).lower()
    )


def test_a_previous_label_stays_while_it_is_good():
    kept = "Memory and rehearsal"
    assert labels([MEMORY, CONDITIONING], previous=[kept, None])[0] == kept


@pytest.mark.parametrize("stale", ["Minute", "Pavlov", "Memory and amnesia", "Memories", "a, b, c"])
def test_a_previous_label_goes_if_it_is_poor_or_no_longer_in_the_pages(stale):
    assert labels([MEMORY, CONDITIONING], previous=[stale, None])[0] == "Memory"


def test_a_fitting_new_tag_replaces_a_label_and_leaves_with_the_tag():
    pages = [MEMORY, CONDITIONING]
    tagged = labels(pages, page_tags={0: ["retention"]}, previous=labels(pages))
    assert tagged[0] == "Retention"
    assert labels(pages, previous=tagged)[0] == "Memory"


@pytest.mark.parametrize("page", [MEMORY, ("", ["Yeast"])])
def test_equal_topics_get_different_labels(page):
    found = labels([page] * 4, previous=["Memory", "MEMORY", None, "Topic 1"])
    assert len({label.lower() for label in found}) == 4


def test_one_topic_of_a_few_words_is_described():
    (topic,) = describe([("", ["The yeast."])])
    assert topic == ("Yeast", ["yeast"])


def test_a_label_is_short_however_long_its_titles_and_tags():
    long = "electroencephalography magnetoencephalography polysomnography"
    (label,) = labels([(long, [f"The {long}."] * 3)], page_tags={0: [long]})
    assert 0 < len(label) <= 40


@pytest.mark.parametrize(
    ("language", "sentence", "one", "other", "joiner"),
    [
        ("de", "Hier ist das {0}, und ohne das {0} geht es nicht.", "Mehl", "Salz", " und "),
        ("fr", "Voici le {0}, et sans le {0}, rien ne va.", "levain", "sel", " et "),
        ("es", "Aquí está la {0}, y sin la {0} no hay nada.", "harina", "sal", " y "),
        ("pt-BR", "Aqui está o {0}, e sem o {0} não há nada.", "fermento", "sal", " e "),
        ("ru", "Вот {0}, и только {0}.", "мука", "соль", " и "),
        ("zh", "这是{0}，我们的{0}。", "酵母", "面粉", "与"),
        ("ja", "これは{0}です。{0}があります。", "小麦", "イースト", "と"),
        ("pl", "To jest {0}, i tylko {0}.", "mąka", "sól", " & "),
    ],
)
def test_terms_are_whole_and_joined_in_the_pages_language(language, sentence, one, other, joiner):
    pages = [(word.capitalize(), [sentence.format(word)] * 2) for word in (one, other)]
    (topic,) = describe(pages, language, topics=[0, 0])
    assert topic.label in (one.capitalize() + joiner + other, other.capitalize() + joiner + one)
    assert sorted(topic.words) == sorted([one, other])


def test_a_russian_label_takes_the_form_in_the_title():
    text = ["Состав пакета важен. Без пакета нельзя.", "Имя пакета, размер пакета."]
    assert labels([("Пакеты", text)], "ru") == ["Пакеты"]


def test_chinese_words_are_told_apart_where_nothing_parts_them():
    text = ["叶绿体吸收阳光。", "叶绿体制造养分。", "植物依靠叶绿体。", "阳光的养分，吸收和制造。"]
    (topic,) = describe([("", text)], "zh")
    assert topic.words[0] == "叶绿体"
    assert {"吸收", "阳光", "制造", "养分"} < set(topic.words)


def test_names_in_a_list_keep_their_capitals():
    (topic,) = describe([("", ["Dreams puzzled many, Freud, Jung and Adler among them."])])
    assert {"dreams", "Freud", "Jung", "Adler"} < set(topic.words)
