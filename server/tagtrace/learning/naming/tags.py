"""Which of a curator's tags name a subject, and how well each names each topic."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from tagtrace.learning.arrays import Floats, shares
from tagtrace.learning.languages import fold, language_code, stop_words
from tagtrace.learning.naming.concordance import Concordance, Passage
from tagtrace.learning.naming.phrases import MAX_LENGTH

#: Words that say what to do with a passage, or what sort of passage it is.
_HOUSEKEEPING = frozenset(
    fold(
        "archive archived article ask best blog book bookmark bookmarks chapter check claim "
        "concept concepts confusing cool core definition definitions difficult doubt draft easy "
        "essential exam example examples fact facts fav fave favorite favorites favourite "
        "favourites final fix fixme flashcard flashcards follow followup fun good great hard "
        "highlight highlights homework idea ideas imp important imported inbox insight interesting "
        "key later lecture lesson link main maybe midterm misc module new note notes ok old "
        "optional pdf point points priority question questions quiz quote quotes read reading "
        "readlater recap ref reference remember reread required review revise revision revisit "
        "save saved section source star starred study summary takeaway tbd term terms test tip "
        "tips todo toread unclear unit unread unsorted untagged urgent useful video week wip wow "
        "beispiel erledigen frage gelesen interessant kapitel klausur lesen merken prüfung später "
        "ungelesen wichtig wiederholen woche zitat "
        "chapitre citation définition examen exemple faire favoris intéressant lire relire "
        "retenir revoir réviser semaine tard "
        "capítulo definición duda ejemplo favorito favoritos importante interesante leer pendiente "
        "pregunta repasar revisar semana "
        "definição dúvida exemplo interessante ler pendente pergunta prova rever "
        "важно важное вопрос глава избранное интересно определение повторить прочитать пример "
        "сделать цитата экзамен "
        "重要 重点 待办 待读 稍后阅读 收藏 复习 考试 笔记 问题 定义 例子 "
        "あとで読む 後で読む お気に入り メモ 復習 要確認 未読 試験 定義"
    ).split()
)
#: A passage is never wholly on one topic.
_LOYAL = 0.8
_WORD = re.compile(r"[^\W\d_]+")
#: A hyphen that stands for a space, unlike those of "x-ray" and "covid-19".
_SPACER = re.compile(r"_|(?<=[^\W\d]{2})-(?=[^\W\d]{2})")


def score_tags(
    passages: Sequence[Passage],
    page_tags: Mapping[int, Sequence[str]],
    mixes: Floats,
    index: Concordance,
) -> dict[str, Floats]:
    """How well each tag stands for each topic, from 0 to 1."""
    rows_by_tag: defaultdict[str, set[int]] = defaultdict(set)
    rows_by_subject: defaultdict[str, set[int]] = defaultdict(set)
    spellings: dict[str, str] = {}
    for row, passage in enumerate(passages):
        for tag in (*passage.tags, *page_tags.get(passage.page_id, ())):
            rows_by_tag[tag].add(row)
    for tag, rows in sorted(rows_by_tag.items()):
        if subject := _subject_of(tag, passages[min(rows)].language):
            rows_by_subject[spellings.setdefault(subject.lower(), subject)] |= rows

    tagged = sorted(row for row in set().union(*rows_by_subject.values()) if passages[row].tags)
    all_uses = mixes[tagged].sum(axis=0)
    spread = shares(index.page_amounts.T)
    elsewhere = 1 - shares(mixes.sum(axis=0)) + 1e-9
    scores = {}
    for subject, rows in rows_by_subject.items():
        uses = mixes[sorted(rows)].sum(axis=0)
        pages = spread[:, np.unique(index.pages[sorted(rows)])].sum(axis=1)
        # One of many tags in a topic names a detail of it, and one use may be chance.
        cover = pages * (uses / np.maximum(all_uses, uses + 1e-9)) ** 1.5 * (1 - 0.5**uses)
        # 0 for a tag that is all through the notebook, and 1 for one that is only in this topic.
        loyalty = 1 - (1 - shares(uses)) / elsewhere
        scores[subject] = cover**0.6 * np.clip(loyalty / _LOYAL, 0, 1) ** 2
    return scores


def _subject_of(tag: str, language: str) -> str:
    """A tag as it would be written in a sentence, or nothing for one like "to-read"."""
    text = " ".join(_SPACER.sub(" ", tag).lstrip("#@").split())
    words = set(_WORD.findall(fold(text))) - _HOUSEKEEPING
    if not text.isupper() or len(text) > 3:
        words -= stop_words(language_code(language))
    return text if words and len(text) <= MAX_LENGTH else ""
