"""A fitted model as JSON: plain numbers and ids, never code."""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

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
    def of(cls, frame: pd.DataFrame) -> _Table:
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
    bounds: list[list[FiniteFloat]]
    offsets: list[dict[int, FiniteFloat]] = Field(min_length=N_OFFSETS, max_length=N_OFFSETS)

    @classmethod
    def of(cls, layer: Layer) -> _Layer:
        offsets = [dict(zip(each.index.tolist(), each, strict=True)) for each in layer.offsets]
        return cls(weights=layer.weights.tolist(), bounds=layer.bounds.tolist(), offsets=offsets)

    def layer(self) -> Layer:
        weights = np.reshape(self.weights, (N_SITUATIONS, N_FEATURES))
        bounds = np.reshape(self.bounds, (2, N_FEATURES))
        return Layer(weights, bounds, [pd.Series(each, dtype=float) for each in self.offsets])


class _Saved(BaseModel):
    format: Literal["tagtrace-higher-order-kt"]
    version: Literal[1]
    skills: _Table
    items: _Table
    #: A column for each node of the grid.
    learners: _Table
    layer: _Layer | None


def to_json(fitted: Fitted) -> str:
    return _Saved(
        format="tagtrace-higher-order-kt",
        version=1,
        skills=_Table.of(fitted.parameters),
        items=_Table.of(fitted.items),
        learners=_Table.of(fitted.posteriors),
        layer=_Layer.of(fitted.layer) if fitted.layer else None,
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
    layer = saved.layer.layer() if saved.layer else None
    items = saved.items.frame("item")[ITEM_EFFECTS]
    return Fitted(parameters, "skill", Grid(posteriors.shape[1]), posteriors, items, layer)
