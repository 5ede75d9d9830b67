"""Xu and Mostow's higher-order knowledge tracing, as an estimator."""

from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted

from tagtrace.learning.arrays import Floats, shares
from tagtrace.learning.tracing import saving
from tagtrace.learning.tracing.chances import ITEM_EFFECTS, PARAMETERS
from tagtrace.learning.tracing.draws import Draws
from tagtrace.learning.tracing.extended import ExtendedPosterior
from tagtrace.learning.tracing.fitted import Fitted
from tagtrace.learning.tracing.layer import Layer, as_if_unseen
from tagtrace.learning.tracing.mode import Progress, one_thread, quietly
from tagtrace.learning.tracing.nuts import run_chains
from tagtrace.learning.tracing.paper import PaperPosterior
from tagtrace.learning.tracing.sequences import Sequences
from tagtrace.learning.tracing.tracer import Tracer, to_learn_from


class HigherOrderKT(Tracer):
    """Knowledge tracing in which a learner's proficiency sets the chance that they knew a skill.

        knew = s(1.7 a (theta - b))

    A skill that is unknown is learned with probability ``learn`` after each attempt. An answer is
    right with probability ``guess`` while it is unknown, and ``1 - slip`` once it is known.

    Parameters
    ----------
    extended : add item effects, let proficiency act on learn, guess and slip, pool the skills,
        and correct predictions by a logistic layer. It predicts better, and is not the paper's.
    random_state : the seed of ``sample``. ``fit`` uses no random numbers.

    Attributes
    ----------
    parameters_ : by skill, ``a``, ``b``, ``learn``, ``guess`` and ``slip``. The extended model's
        are for ``theta = 0`` and an average item, and three slopes in ``theta`` follow.
    learners_ : by learner, the posterior mean and s.d. of ``theta``.
    items_ : by item, the extended model's ``ease`` and ``gap``.

    Examples
    --------
    >>> from tagtrace.learning import simulate_log
    >>> skill = pd.DataFrame({"a": [1], "b": [0], "learn": [0.3], "guess": [0.2], "slip": [0.1]})
    >>> log = simulate_log(skill, learners=2000, attempts=10, random_state=0)
    >>> HigherOrderKT().fit(log).parameters_["learn"].round(1).tolist()
    [0.3]
    """

    def __init__(
        self, extended: bool = False, random_state: int | np.random.RandomState | None = None
    ) -> None:
        self.extended = extended
        self.random_state = random_state

    def fit(self, log: pd.DataFrame, *, progress: Progress = quietly) -> Self:
        """Find the posterior mode. ``progress`` is told the share of the work that is done."""
        rows = to_learn_from(log)
        posterior = self._posterior(rows)
        point = posterior.mode(progress)
        parameters = pd.DataFrame(posterior.parameters(point), rows.skills)
        fitted = Fitted(parameters, grid=posterior.grid)
        if isinstance(posterior, ExtendedPosterior):
            items = pd.DataFrame(posterior.hierarchy.split(point)[2], rows.items, ITEM_EFFECTS)
            fitted = replace(fitted, items=items)
            traces = fitted.follow(rows, from_posterior=False)
            unseen = as_if_unseen(rows, traces.predicted, posterior.hierarchy.ease_sd)
            inputs = fitted.layer_inputs(rows, traces._replace(predicted=unseen))
            with one_thread():
                layer = Layer.fitted(inputs, rows.correct)
            fitted, weights = replace(fitted, layer=layer), traces.weights
        else:
            weights = posterior.weights(point)
        # Rounded here, so that a saved model is small and yet predicts exactly the same.
        posteriors = pd.DataFrame(np.log(weights).round(4), rows.learners)
        self.fitted_ = replace(fitted, posteriors=posteriors)
        return self

    def sample(
        self,
        log: pd.DataFrame,
        chains: int = 4,
        draws: int = 1000,
        *,
        warmup: int = 300,
        progress: Progress = quietly,
    ) -> Draws:
        """Draw from the posterior of the skills' parameters. This neither needs nor changes a fit.

        Each chain makes ``warmup`` draws that are dropped, then ``draws`` that are kept. There is
        a ``ConvergenceWarning`` if the chains disagree.
        """
        check_scalar(chains, "chains", Integral, min_val=1)
        check_scalar(draws, "draws", Integral, min_val=1)
        check_scalar(warmup, "warmup", Integral, min_val=50)
        rows = to_learn_from(log)
        posterior = self._posterior(rows)
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31))

        def wanted(point: Floats) -> Floats:
            parameters = posterior.parameters(point)
            return np.stack([parameters[name] for name in PARAMETERS])

        mode = posterior.mode(quietly)
        with one_thread():
            found, divergences = run_chains(
                posterior, mode, wanted, chains, warmup, draws, random, progress
            )
        sampled = Draws(
            zip(PARAMETERS, np.moveaxis(found, 2, 0), strict=True), rows.skills, divergences
        )
        sampled.warn_if_unreliable()
        return sampled

    def proficiency(self, log: pd.DataFrame, *, from_posterior: bool = False) -> pd.DataFrame:
        """For the learners of any log, the posterior mean (``theta``) and ``sd``."""
        rows, traces = self._follow(log, from_posterior)
        return self._moments(traces.weights, rows.learners)

    @property
    def learners_(self) -> pd.DataFrame:
        check_is_fitted(self)
        posteriors = self.fitted_.posteriors
        return self._moments(shares(np.exp(posteriors.to_numpy())), posteriors.index)

    @property
    def items_(self) -> pd.DataFrame:
        check_is_fitted(self)
        return self.fitted_.items.copy()

    def to_json(self) -> str:
        """The fit, which includes each learner's id and proficiency."""
        check_is_fitted(self)
        return saving.to_json(self.fitted_)

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self.to_json(), encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> Self:
        fitted = saving.from_json(Path(path).read_text(encoding="utf-8-sig"))
        model = cls(extended=fitted.layer is not None)
        model.fitted_ = fitted
        return model

    def _posterior(self, rows: Sequences) -> PaperPosterior | ExtendedPosterior:
        if self.extended:
            return ExtendedPosterior(rows)
        return PaperPosterior(rows, rows.pair_skill, higher_order=True)

    def _moments(self, weights: Floats, learners: pd.Index) -> pd.DataFrame:
        mean, sd = self.fitted_.grid.moments(weights)
        return pd.DataFrame({"theta": mean, "sd": sd}, learners)
