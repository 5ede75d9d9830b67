import time

import pytest

from tagtrace.learning.words import count_stems, page_language, stems_of


def test_subject_words_survive():
    stems = stems_of("The web computer’s system doesn't test C++ or DNA, in 1984.", "en")
    assert stems == ["web", "comput", "system", "test", "c++", "dna"]


def test_names_with_signs_and_digits_stay_whole():
    stems = stems_of("C#, F#, .NET, B12, CO₂, 3D and 10px", "")
    assert stems == ["c#", "f#", ".net", "b12", "co2", "3d"]


@pytest.mark.parametrize(
    ("language", "sentence", "subject"),
    [
        ("en-GB", "They'll have been kneading it", "kneads"),
        ("de-AT", "Aber wir sind nicht in den Häusern", "Haus"),
        ("fr", "Nous ne sommes pas avec les chevaux", "cheval"),
        ("es_MX", "Pero no hay nada en las canciones", "canción"),
        ("PT-br", "Mas não há nada nos sistemas", "sistema"),
        ("ru", "Но её ещё не было в книгах", "книга"),
        ("it", "Non sono nell'acqua", "acqua"),
        ("nb", "Det er ikke i husene", "hus"),
        ("ko", "그리고 광합성에서는", "광합성을"),
    ],
)
def test_grammar_goes_and_forms_share_a_stem(language, sentence, subject):
    (stem,) = stems_of(subject, language)
    assert stems_of(sentence, language) == [stem]


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("de", "Zeit Mensch Recht Ei Not"),
        ("fr", "force état valeur four"),
        ("es", "trabajo tiempo estado sal"),
        ("pt", "sistema trabalho número corrente"),
        ("ru", "вода война свет сила машина"),
    ],
)
def test_content_words_on_the_stop_lists_are_spared(language, words):
    assert len(stems_of(words, language)) == len(words.split())


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("fr", "l’eau d'un puits, lorsqu'il", "eau puits"),
        ("ru", "ёмкость за\u0301мок", "емкость замок"),
        ("de", "Straße Sauer\xadteig", "STRASSE Sauerteig"),
        ("tr", "İstanbul Işık", "istanbul ışık"),
        ("fr", "e\u0301cole", "école"),
        ("ar", "كِتَاب", "كتاب"),
        ("ja", "ｻｰﾊﾞｰ", "サーバ"),
        ("en", "read_line readLine", "read line read line"),
        ("en", "JavaScript", "javascript"),
        ("en", "yeast https://example.org/bread?id=1 www.example.org", "yeast"),
    ],
)
def test_ways_of_typing_a_word_give_one_stem(language, one, other):
    assert stems_of(one, language) == stems_of(other, language) != []


def test_vowel_signs_do_not_split_a_word():
    assert stems_of("किताब और पानी", "hi") == ["किताब", "पानी"]


def test_an_acronym_that_spells_a_stop_word_survives_but_shouting_does_not():
    assert stems_of("Who told us that the WHO runs IT?", "en") == ["told", "who", "run", "it"]
    assert stems_of("WHO LET IT RISE", "en") == ["let", "rise"]


@pytest.mark.parametrize("language", ["de", "ru", "zh-Hant", "tlh", ""])
def test_english_is_read_as_english_on_any_page(language):
    assert stems_of("The war was over, and they were sleeping", language) == ["war", "sleep"]


@pytest.mark.parametrize("declared", ["", "en"])
@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Der Teig muss über Nacht in einer Schüssel ruhen, damit er aufgeht."),
        ("fr", "La pâte doit reposer dans un bol pendant que le levain agit."),
        ("es", "La masa debe reposar en un cuenco hasta que haya crecido."),
        ("ru", "Тесто должно стоять в миске, пока оно не поднимется."),
    ],
)
def test_a_missing_or_wrong_language_is_corrected(declared, language, text):
    assert page_language(["Pizza", text], declared) == language
    assert stems_of(text, declared) == stems_of(text, language)


def test_a_few_foreign_words_do_not_change_the_language():
    assert page_language(["Ludwig van der Rohe designed Las Vegas hotels"], "en") == "en"


def test_a_partly_translated_page_is_in_the_language_of_the_translation():
    english = "The dough has to rest in a bowl until it has risen."
    german = "Der Teig muss in einer Schüssel ruhen, bis er aufgeht."
    assert page_language([english, english, german], "") == "de"


@pytest.mark.parametrize("language", ["zh-CN", "en"])
def test_chinese_gives_pairs_without_grammar(language):
    stems = stems_of("我们可以用DNA，因为细胞的目的是光合作用。", language)
    assert stems == ["dna", "细胞", "目的", "光合", "合作", "作用"]


def test_japanese_gives_nouns_without_endings():
    stems = stems_of("脳は京都でエネルギーを使います。", "")
    assert stems == ["脳", "京都", "エネルギ"]


def test_thai_words_are_found_inside_a_sentence():
    word = stems_of("คอมพิวเตอร์", "th")
    assert word
    assert stems_of("ของคอมพิวเตอร์และ", "en") == word


@pytest.mark.parametrize(
    "unit",
    ["a", "'", "a'", "aB", "a\xad", "\u0301\u0323", "\u0e48\u0e38", "的", "ー", "www.", "가"],
)
def test_hostile_text_is_quick_and_gives_no_long_stem(unit):
    start = time.process_time()
    stems = stems_of("a" + unit * 200_000, "en")
    assert time.process_time() - start < 2
    assert all(0 < len(stem) <= 200 for stem in stems)


def test_stems_outside_the_vocabulary_are_not_counted():
    counts = count_stems([["egg", "salt", "egg"], []], ["yeast", "egg"])
    assert counts.toarray().tolist() == [[0, 2], [0, 0]]
