"""Character n-grams for the scripts that put no spaces between words."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from operator import add

from tagtrace.learning.languages import fold, stop_words

HAN = "々\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HIRAGANA = "ぁ-ゖ"
KATAKANA = "ァ-ヺー\uff66-\uff9f\u3099\u309a"
#: Thai, Lao, Burmese and Khmer, without their digits and punctuation.
SOUTHEAST_ASIAN = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"
UNSPACED = HAN + HIRAGANA + KATAKANA + SOUTHEAST_ASIAN

_SCRIPT_RUN = re.compile(f"([{HAN}]+)([{HIRAGANA}]?)|([{KATAKANA}]{{2,}})|([{SOUTHEAST_ASIAN}]+)")
_ONE_SCRIPT = re.compile(
    f"([{HAN}]+)(?=([{HIRAGANA}]?))|[{HIRAGANA}]+|[{KATAKANA}]+|[{SOUTHEAST_ASIAN}]+"
)
_WEAK_LINK = 0.08
#: Characters that are nearly always grammar in Chinese, though not in Japanese.
_CHINESE_PARTICLES = frozenset(
    "的了是在和与與或也都而我你您他她它们們这這那把被就很吗嗎呢吧之其此该該些个個将將从從但及"
)
_WORDS_WITH_PARTICLES = frozenset(
    "存在 目的 和平 共和 饱和 飽和 参与 參與 首都 都市 在线 在線 "
    "就业 就業 成就 植被 个人 個人 个体 個體".split()
)
#: After a lone kanji, these mark a noun. Other hiragana are the ending of a verb or adjective.
_JAPANESE_PARTICLES = frozenset(["", *"はがをのにとでもへや"])
#: A letter with its vowel signs and tone marks, which ``\w`` does not match.
_CLUSTER = re.compile(r"\w\W*")


def ngrams_of(run: str, japanese: bool) -> list[str]:
    """Pairs of Han characters, whole katakana words, and triples of other letters."""
    ngrams: list[str] = []
    for han, ending, katakana, other in _SCRIPT_RUN.findall(fold(run)):
        if katakana:
            # The final long vowel is optional: サーバー is サーバ.
            word = katakana.rstrip("ー") if len(katakana) > 3 else katakana
            ngrams += [word] if word else []
        elif other:
            ngrams += _triples(other)
        elif len(han) > 1:
            ngrams += _kept(_pairs(han), japanese)
        elif ending in _JAPANESE_PARTICLES and han not in stop_words("ja" if japanese else "zh"):
            ngrams.append(han)
    return ngrams


def segment(
    run: str, japanese: bool, uses: Callable[[str], int]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Guess at a run's words, and give each with its n-grams."""
    for match in _ONE_SCRIPT.finditer(run):
        han, ending = match.groups()
        if han and len(han) > 1:
            yield from _han_words(han, japanese, uses)
        else:
            yield match[0], tuple(ngrams_of(match[0] + (ending or ""), japanese))


def _han_words(
    han: str, japanese: bool, uses: Callable[[str], int]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """A pair that straddles two words is rarer than the pairs beside it."""
    pairs = _pairs(han)
    kept = set(_kept(pairs, japanese))
    links = [0, *(uses(pair) if pair in kept else 0 for pair in pairs), 0, 0]
    start = 0
    for end in range(1, len(han) + 1):
        weaker, stronger = sorted((links[end - 1], links[end + 1]))
        if links[end] < weaker or links[end] <= _WEAK_LINK * stronger:
            yield han[start:end], tuple(pairs[start : end - 1])
            start = end


def _pairs(han: str) -> list[str]:
    return list(map(add, han, han[1:], strict=False))


def _kept(pairs: list[str], japanese: bool) -> list[str]:
    if japanese:
        return [pair for pair in pairs if pair not in stop_words("ja")]
    stops = stop_words("zh")
    # A pair that overlaps a stop word straddles two words.
    grammar = {at + step for at, pair in enumerate(pairs) if pair in stops for step in (-1, 0, 1)}
    return [
        pair
        for at, pair in enumerate(pairs)
        if pair in _WORDS_WITH_PARTICLES
        or (at not in grammar and _CHINESE_PARTICLES.isdisjoint(pair))
    ]


def _triples(run: str) -> list[str]:
    triples: list[str] = []
    for piece in _thai_grammar().split(run):
        letters = _CLUSTER.findall(piece)
        triples += map("".join, zip(letters, letters[1:], letters[2:], strict=False))
    return triples


@cache
def _thai_grammar() -> re.Pattern[str]:
    # Shorter stop words are as often a syllable of another word.
    words = [word for word in stop_words("th") if len(word) > 2 and not word.isascii()]
    return re.compile("|".join(sorted(words, key=lambda word: (-len(word), word))))
