"""Array types, and named sets of arrays as bytes."""

import io
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Arrays:
    """A dataclass whose fields are all arrays. It is stored as ``.npz``, never as a pickle."""

    def to_bytes(self) -> bytes:
        archive = io.BytesIO()
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        np.savez(archive, **arrays)
        return archive.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        with np.load(io.BytesIO(stored), allow_pickle=False) as archive:
            return cls(**archive)


def shares(amounts: Floats) -> Floats:
    """Scale the last axis to sum to 1. Where there is nothing, every share is 0."""
    totals = amounts.sum(axis=-1, keepdims=True)
    return np.asarray(amounts / np.where(totals > 0, totals, 1.0))


def rows_of(wanted: Ints, ids: Ints) -> Ints:
    """The index in the sorted ``ids`` of each wanted id, or -1 where it is absent."""
    return np.where(np.isin(wanted, ids), np.searchsorted(ids, wanted), -1)
