"""A fitted model as JSON: plain numbers and ids, never code."""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, FiniteFloat, ValidationError

from tagtrace.learning.tracing.chances import ITEM_EFFECTS, check_parameters
from tagtrace.learning.tracing.fitted import Fitted
from tagtrace.learning.tracing.grid import Grid
from tagtrace.learning.tracing.layer import N_FEATURES, N_OFFSETS, N_SITUATIONS, Layer
from tagtrace.learning.tracing.sequences import as_text

_Id = int | FiniteFloat | str


class _Table(BaseModel):
    ids: list[_Id]
    columns: dict[str, list[FiniteFloat]]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "_Table":
        ids = [
            name if type(name) in (int, float) else as_text(name) for name in frame.index.tolist()
        ]
        return cls(ids=ids, columns={str(name): frame[name].tolist() for name in frame})

    def frame(self, name: str) -> pd.DataFrame:
        if len(set(map(as_text, self.ids))) < len(self.ids):
            raise ValueError(f"a {name} is listed twice")
        return pd.DataFrame(self.columns, pd.Index(self.ids, name=name), dtype=float)


class _Layer(BaseModel):
    weights: list[list[FiniteFloat]]
    offsets: list[dict[int, FiniteFloat]]


class _Saved(BaseModel):
    format: Literal["tagtrace-higher-order-kt"]
    version: Literal[1]
    skills: _Table
    items: _Table
    #: A column for each node of the grid.
    learners: _Table
    layer: _Layer | None


def to_json(fitted: Fitted) -> str:
    layer = fitted.layer and _Layer(
        weights=fitted.layer.weights.tolist(),
        offsets=[offsets.to_dict() for offsets in fitted.layer.offsets],
    )
    return _Saved(
        format="tagtrace-higher-order-kt",
        version=1,
        skills=_Table.of(fitted.parameters),
        items=_Table.of(fitted.items),
        learners=_Table.of(fitted.posteriors),
        layer=layer,
    ).model_dump_json()


def from_json(text: str) -> Fitted:
    try:
        return _fitted(_Saved.model_validate_json(text))
    except ValidationError as error:
        first = error.errors()[0]
        reason = ": ".join([*map(str, first["loc"]), first["msg"]])
    except (ValueError, KeyError) as error:
        reason = str(error)
    raise ValueError(f"This is not a model that this version of Tagtrace saves ({reason})")


def _fitted(saved: _Saved) -> Fitted:
    parameters, posteriors = saved.skills.frame("skill"), saved.learners.frame("learner")
    check_parameters(parameters)
    # By number, because a tool that sorts keys puts "10" before "2".
    posteriors = posteriors[[str(node) for node in range(max(1, posteriors.shape[1]))]]
    layer = saved.layer and Layer(
        np.reshape(saved.layer.weights, (N_SITUATIONS, N_FEATURES)),
        [pd.Series(offsets, dtype=float) for offsets in saved.layer.offsets],
    )
    if layer and len(layer.offsets) != N_OFFSETS:
        raise ValueError(f"the layer needs {N_OFFSETS} kinds of offset")
    items = saved.items.frame("item")[ITEM_EFFECTS]
    return Fitted(parameters, "skill", Grid(posteriors.shape[1]), posteriors, items, layer)
