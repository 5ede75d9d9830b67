"""Grouping paragraphs into the documents that LDA sees.

A page on one subject teaches most when it is whole, and a page on several misleads unless it is
cut. So a page is cut where its words change.
"""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer

from tagtrace.learning.arrays import Floats, Ints

#: Lengths are in stems.
_LONGEST = 2000
_SHORTEST = 150
#: Two parts of a page are on different subjects if each is this long, and their cosine this low.
_SUBJECT_LENGTH = 300
_SAME_SUBJECT = 0.2


def group_paragraphs(counts: csr_array, pages: Ints, at_least: int) -> csr_array:
    """Documents x paragraphs, for paragraphs x words ``counts`` in reading order.

    Pages are cut into equal parts too, if they are very long or fewer than ``at_least``.
    """
    lengths = counts.sum(axis=1)
    size = _LONGEST
    if len(set(pages[lengths > 0])) < at_least:
        size = np.clip(lengths.sum() / at_least, _SHORTEST, _LONGEST)
    page_starts = np.append(0, np.flatnonzero(np.diff(pages)) + 1)
    bounds = [
        start + cut
        for start, end in pairwise([*page_starts, len(pages)])
        for cut in _equal_cuts(lengths[start:end], size)
    ] + [len(pages)]
    parts = _membership(bounds)
    weighted = TfidfTransformer(norm=None).fit(parts @ counts).transform(counts)
    for start, end in pairwise(bounds.copy()):
        # Paragraphs without words change nothing, and there is no limit to how many there are.
        rows = start + np.flatnonzero(lengths[start:end])
        if lengths[rows].sum() >= 2 * _SUBJECT_LENGTH:
            products = (weighted[rows] @ weighted[rows].T).toarray()
            bounds.extend(rows[_subject_cuts(products, lengths[rows])])
    return _membership(sorted(bounds))


def _membership(bounds: list[int]) -> csr_array:
    return csr_array((np.ones(bounds[-1]), np.arange(bounds[-1]), bounds))


def _equal_cuts(lengths: Floats, size: float) -> Ints:
    """Where parts of about ``size`` start."""
    total = max(lengths.sum(), 1)
    parts = max(round(total / size), 1)
    part = np.minimum((np.cumsum(lengths) - lengths) * parts // total, parts - 1)
    return np.flatnonzero(np.diff(part, prepend=-1))


def _subject_cuts(products: Floats, lengths: Floats) -> list[int]:
    """Where a new subject starts, given the paragraphs' dot products."""
    before = np.cumsum(lengths)[:-1]
    allowed = np.flatnonzero(np.minimum(before, lengths.sum() - before) >= _SUBJECT_LENGTH)
    if not len(allowed):
        return []
    sums = products.cumsum(axis=0).cumsum(axis=1)
    within_first = sums[allowed, allowed]
    across = sums[allowed, -1] - within_first
    cosines = across / np.sqrt(within_first * (sums[-1, -1] - within_first - 2 * across))
    if cosines.min() > _SAME_SUBJECT:
        return []
    cut = allowed[cosines.argmin()] + 1
    first = _subject_cuts(products[:cut, :cut], lengths[:cut])
    second = _subject_cuts(products[cut:, cut:], lengths[cut:])
    return [*first, cut, *(cut + later for later in second)]
