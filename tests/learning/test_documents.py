import numpy as np
from scipy.sparse import csr_array

from tagtrace.learning.documents import group_paragraphs


def documents_of(pages, at_least=1):
    """``pages`` lists each one's paragraphs by subject. A paragraph has 100 words, or none."""
    random = np.random.default_rng(0)
    subjects = [subject for page in pages for subject in page]
    counts = np.zeros((len(subjects), 300))
    for row, subject in enumerate(subjects):
        if subject != "-":
            first = "abc".index(subject) * 100
            counts[row, first : first + 100] = random.multinomial(100, np.full(100, 0.01))
    page_ids = np.repeat(range(len(pages)), [len(page) for page in pages])
    members = group_paragraphs(csr_array(counts), page_ids, at_least).toarray()
    assert (members.sum(axis=0) == 1).all()
    return ["".join(subjects[row] for row in np.flatnonzero(member)) for member in members]


def test_a_page_is_cut_where_its_subject_changes_and_not_for_an_aside():
    pages = ["aaaaaaaaa", "aaaa-bbbccccc", "cccccccb", "--"]
    assert documents_of(pages) == ["aaaaaaaaa", "aaaa-", "bbb", "ccccc", "cccccccb", "--"]


def test_long_or_lonely_pages_are_cut_into_equal_parts():
    assert documents_of(["a" * 60]) == ["a" * 20] * 3
    assert documents_of(["a" * 16], at_least=8) == ["aa"] * 8
    assert documents_of(["a"], at_least=8) == ["a"]
