"""Each language's stop words, and telling a text's language by them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Set
from functools import cache

import stopwordsiso
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

#: Words on the libraries' lists, or on the English one, that can be what a page is about.
_CONTENT_WORDS = {
    "ar": "أب أخ اطار الوقت زيارة سنة صفر عدد عين قوة يوم",
    "da": "far mand",
    "de": "beispiel dasein ei ende gott jahr jahre jahren mann mensch menschen mittel morgen not "
    "ordnung recht rechte rechten sache schluss suche tag tage tagen tat teil uhr weg wissen zeit",
    "en": "bill computer cry fire interest mill system thick thin",
    "es": "acuerdo cuenta dia dias día días empleo estado estados general horas lugar medio modo "
    "momento pais pasado poder sal tiempo trabajo total valor verdad",
    "fi": "aika aikaa ajan apu kuusi vuosi",
    "fr": "avions but dos droite effet essai force four mine mot multiple multiples naturel "
    "naturelle naturelles parole passé personne personnes pièce quanta relative retour sein "
    "sujet tente valeur voie état été",
    "hu": "cikk cikkek év",
    "it": "anni anno caso citta città consiglio forza futuro giorni giorno gruppo lato luogo mondo "
    "nome paese peccato persone piedi registrazione scopo stati stato tempo titolo uomo vita",
    "ko": "시각 시간 아이 양자 전자",
    "nl": "alias weer",
    "no": "arbeid folk makt navn part punkt rett start tid tilstand verdi",
    "pt": "ano anos apoio caminho conselho corrente dia direita estado forma grupo hora horas "
    "local lugar meio meses momento mês noite nome nível número obra pessoas poder ponto pontos "
    "posição povo questão relação sistema tempo tipo trabalho valor verdade viagem zero área",
    "ro": "acord timp vreme zero zi",
    "ru": "белый вечер взгляд вид вода война вопрос времени время глаз год года году голова голос "
    "город дверь дело день деньги дом дорога друг душа жена женщина жизнь земля имя книга комната "
    "конец лицо люди мать машина место минута мир мира москва народ нога ночь окно отец плечо пол "
    "правда путь работа ребенок россия рука русский ряд свет сила слово советский стол сторона "
    "страна улица утро час человек",
    "sv": "beslut dag dagar nummer",
    "zh": "上下 开始 对比 本地 替代 结果 自身",
}
#: Function words that the lists lack, and what an apostrophe leaves of some.
_FUNCTION_WORDS = {
    "de": "bzw ggf usw innerhalb mithilfe sodass sowohl wobei wodurch",
    "en": "al did does doing et just ll ve",
    "es": "cuya cuyas cuyo cuyos",
    "fr": "déjà faire faut lorsqu puisqu quelqu également",
    "ja": "上 下 中 事 他 例 側 内 前 各 後 方 時 次 為 等 際 間 以上 以下 場合 必要 可能",
    "ko": "경우 대한 대해 또는 모든 수 없는 위한 위해 있는 통해 같은",
    "ru": "будучи какие каких которая котором которую которым которыми любой некоторые некоторых "
    "необходимо нужны оно поскольку поэтому своих следует таким таких такого является являются",
    "zh": "不同 不能 可能 需要 没有 应该 进行 如下 沒有 應該 進行 因為 對於 關於 由於 並且 "
    "然後 雖然 通過 時候 什麼 一種 一樣 還是 還有 為了 作為",
}
_ALIASES = {"nb": "no", "nn": "no"}
#: Marks that writers may leave out (stress, Hebrew and Arabic vowels), and invisible characters.
_OPTIONAL = re.compile("[\xad\u0301\u0307\u0591-\u05c7\u0640\u064b-\u0652\u200c\u200d\u2060]")
_VARIANTS = str.maketrans("ёıșț’", "еişţ'")
#: A text with this share of one language's stop words among its words is in that language.
_SURE_SHARE = 0.3
_LEAST_SHARE = 0.15
_LEAST_WORDS = 3
#: These win ties, as Spanish does with Catalan.
_WIDELY_WRITTEN = "en es fr de pt ru it".split()


def fold(word: str) -> str:
    """One form for the ways of typing a word."""
    return _OPTIONAL.sub("", unicodedata.normalize("NFKC", word).casefold()).translate(_VARIANTS)


def language_code(tag: str) -> str:
    """``de`` for ``de-AT``, and ``en`` for a language of which nothing is known."""
    code = tag.strip()[:4].lower().replace("_", "-").partition("-")[0]
    code = _ALIASES.get(code, code)
    return code if stopwordsiso.has_lang(code) else "en"


@cache
def stop_words(code: str) -> frozenset[str]:
    """A language's folded stop words, with the English ones, which pages in any language quote."""
    return (_own_stop_words(code) | _own_stop_words("en")) - _listed(_CONTENT_WORDS, code)


def likeliest_language(words: Set[str], declared: str) -> str:
    """The code of the language of some lower-case words: ``declared``, unless it clearly is not."""
    own = len(words & _own_stop_words(declared))
    if own >= _SURE_SHARE * len(words) or len(words) < _LEAST_WORDS:
        return declared
    users = _languages_by_stop_word()
    votes = Counter(code for word in users.keys() & words for code in users[word])
    best = max([*_WIDELY_WRITTEN, *sorted(votes)], key=votes.__getitem__)
    clear = votes[best] >= max(2 * own, _LEAST_WORDS, _LEAST_SHARE * len(words))
    return best if clear else declared


@cache
def _own_stop_words(code: str) -> frozenset[str]:
    # The English list of stopwordsiso is four times as long, and holds "web" and "test".
    listed = ENGLISH_STOP_WORDS if code == "en" else stopwordsiso.stopwords(code)
    words = frozenset(map(fold, listed)) | _listed(_FUNCTION_WORDS, code)
    return words - _listed(_CONTENT_WORDS, code)


@cache
def _languages_by_stop_word() -> dict[str, list[str]]:
    users = defaultdict(list)
    for code in stopwordsiso.langs():
        for word in _own_stop_words(code):
            # Single letters are on most lists, and in all formulas and code.
            if len(word) > 1 and word.isalpha():
                users[word].append(code)
    return dict(users)


def _listed(table: dict[str, str], code: str) -> set[str]:
    return set(fold(table.get(code, "")).split())
