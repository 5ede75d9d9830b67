"""A label and ten words for each topic, from the notebook's titles, headings, text and tags."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, count
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from tagtrace.learning.arrays import Floats
from tagtrace.learning.naming.concordance import Passage
from tagtrace.learning.naming.phrases import AND, MAX_LENGTH
from tagtrace.learning.naming.terms import Term, Terms

__all__ = ["Description", "Passage", "describe_topics"]

_WORDS = 10
#: More than the words shown, because one phrase may take up several.
_SEEDS = 18
#: The lambda of Sievert and Shirley's relevance.
_RELEVANCE = 0.6
_PROMINENCE = 0.25
_TERMS = 24
_PAIRED_TERMS = 8
#: Two terms beat the better one alone if the other has nearly three quarters of its score.
_PAIR = 0.58
#: A label stays while it has this share of the best one's score.
_KEEP = 0.7
#: A word is shown as the phrase that has this share of its uses.
_SET_PHRASE = 0.6
_LEAST_PHRASE_USES = 2.5
_NEUTRAL_AND = " & "
_JOINER = re.compile("|".join([*AND.values(), _NEUTRAL_AND]))


class Description(NamedTuple):
    label: str
    #: The most telling first, as the pages spell them.
    words: list[str]


class _Choice(NamedTuple):
    score: float
    topic: int
    label: str
    stems: frozenset[str]


def describe_topics(
    vocabulary: Sequence[str],
    distributions: Floats,
    passages: Sequence[Passage],
    stems: Sequence[list[str]],
    mixes: Floats,
    titles: Mapping[int, str],
    page_tags: Mapping[int, Sequence[str]],
    previous: Sequence[str | None],
    names: Mapping[str, int | None] = MappingProxyType({}),
) -> list[Description]:
    """Name the topics, each differently.

    ``distributions`` is topics x ``vocabulary``. ``passages`` come page by page in reading order,
    with their ``stems`` and topic ``mixes``. A topic keeps its ``previous`` label while that is
    nearly the best, and all of it is still in the pages, titles or tags. ``names`` are labels
    that are spoken for, each with the one topic that may have it, if any.
    """
    likely = distributions + 1e-12
    relevance = np.log(likely) - (1 - _RELEVANCE) * np.log(likely.mean(axis=0))
    leading = np.argsort(-relevance, axis=1, kind="stable")[:, :_SEEDS]
    seeds = [[vocabulary[at] for at in row] for row in leading]
    sought = {part for label in previous if label for parts in _readings(label) for part in parts}
    found = Terms(passages, stems, mixes, titles, seeds, sought)
    in_text = list(_by_prominence(found.from_text(), vocabulary, likely))
    terms = [*in_text, *found.from_tags(page_tags)]
    scores = np.reshape([term.scores for term in terms], (len(terms), len(seeds)))
    choices: list[_Choice] = []
    for topic, order in enumerate(np.argsort(-scores.T, kind="stable").tolist()):
        choices += _choices(topic, [terms[at] for at in order], previous[topic])
    owners = {name.casefold(): topic for name, topic in names.items()}
    choices = [c for c in choices if owners.get(c.label.casefold(), c.topic) == c.topic]
    return [
        Description(label, _words(topic, seeds[topic], in_text))
        for topic, label in enumerate(_distinct_labels(choices, len(seeds)))
    ]


def _by_prominence(
    terms: Iterable[Term], vocabulary: Sequence[str], distributions: Floats
) -> Iterator[Term]:
    """Favour a topic's leading words, or one page's title would name the whole of it."""
    columns = {stem: column for column, stem in enumerate(vocabulary)}
    prominence = (distributions / distributions.max(axis=1, keepdims=True)).T ** _PROMINENCE
    for term in terms:
        known = [columns[stem] for stem in term.stems if stem in columns]
        factor = prominence[known].mean(axis=0) if known else prominence.min(axis=0)
        yield term._replace(scores=term.scores * factor)


def _choices(topic: int, ranked: list[Term], previous: str | None) -> Iterator[_Choice]:
    """The labels that a topic could have, given the terms from its best down."""

    def choice(label: str, parts: Sequence[Term], handicap: float = 1) -> _Choice:
        score = sum(term.scores[topic] for term in parts) * (_PAIR if len(parts) > 1 else 1)
        stems = frozenset(stem for term in parts for stem in term.stems)
        return _Choice(score / handicap, topic, label, stems)

    best_forms: dict[tuple[str, ...], Term] = {}
    for term in ranked[:_TERMS]:
        best_forms.setdefault(term.stems, term)
    best = list(best_forms.values())
    for term in best:
        yield choice(_capitalised(term.text), [term])
    for pair in combinations(best[:_PAIRED_TERMS], 2):
        # The pages' own word comes before a tag.
        first, second = sorted(pair, key=lambda term: not term.uses.any())
        if label := _joined(first, second):
            # "Stages of development", where the pages say so, and not "Stages and development".
            whole = best_forms.get(first.stems + second.stems) or best_forms.get(
                second.stems + first.stems
            )
            yield choice(_capitalised(whole.text) if whole else label, pair)
    if previous:
        by_text = {term.text.lower(): term for term in reversed(ranked)}
        for parts in _readings(previous):
            if all(part in by_text for part in parts):
                yield choice(previous, [by_text[part] for part in parts], _KEEP)


def _readings(label: str) -> list[list[str]]:
    """The terms that a label may be made of: "Sleep and dreams" is one, or two."""
    return [[label.lower()], _JOINER.split(label.lower(), maxsplit=1)]


def _joined(first: Term, second: Term) -> str | None:
    """Two terms as one label, unless they overlap as "pack" and "package" do, or are too much."""
    repeats = any(
        a in b or b in a if min(len(a), len(b)) > 3 else a == b
        for a in first.stems
        for b in second.stems
    )
    if repeats or _JOINER.search(first.text) or _JOINER.search(second.text):
        return None
    language = second.language if first.language == "en" else first.language
    joiner = AND.get(language, _NEUTRAL_AND)
    # Spanish has no "y" before the sound of "i".
    if language == "es" and re.match("h?i(?![aeo])", second.text.lower()):
        joiner = " e "
    label = _capitalised(first.text) + joiner + second.text
    return label if len(label) <= MAX_LENGTH else None


def _capitalised(text: str) -> str:
    """With a capital first, unless it starts with a word like "mRNA"."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def _distinct_labels(choices: list[_Choice], topics: int) -> list[str]:
    """Where topics want the same label, the one that it fits best has it."""
    labels: dict[int, str] = {}
    taken: set[str | frozenset[str]] = set()
    for _, topic, label, stems in sorted(choices, key=lambda choice: -choice.score):
        if topic not in labels and taken.isdisjoint([label.casefold(), stems]):
            labels[topic] = label
            taken |= {label.casefold(), stems}
    # A notebook can have more topics than words.
    spare = (label for n in count(1) if (label := f"Topic {n}").casefold() not in taken)
    return [labels.get(topic) or next(spare) for topic in range(topics)]


def _words(topic: int, seeds: list[str], terms: list[Term]) -> list[str]:
    holding: dict[str, list[Term]] = {stem: [] for stem in seeds}
    for term in terms:
        for stem in holding.keys() & term.stems:
            holding[stem].append(term)
    words: list[str] = []
    shown: set[str] = set()
    for stem, forms in holding.items():
        if stem in shown or not forms:
            continue
        least = _SET_PHRASE * max(term.uses[topic] for term in forms)
        phrases = [term for term in forms if term.uses[topic] >= max(least, _LEAST_PHRASE_USES)]
        size = max((len(t.stems) for t in phrases), default=min(len(t.stems) for t in forms))
        sized = [term for term in phrases or forms if len(term.stems) == size]
        word = max(sized, key=lambda term: term.scores[topic])
        words.append(word.text)
        shown.update(word.stems)
    return words[:_WORDS]
