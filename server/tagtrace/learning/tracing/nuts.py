"""The No-U-Turn sampler (Hoffman and Gelman, 2014), in Betancourt's multinomial form."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import diags_array

from tagtrace.learning.arrays import Floats
from tagtrace.learning.tracing.mode import Posterior, Progress, rounded

_ACCEPTANCE = 0.8
_DEEPEST = 8
#: A rise in energy beyond this means that the integrator has left the posterior.
_DIVERGENCE = 1000.0
#: The shares of the warm-up. The scale is estimated again after the second and the third.
_WINDOWS = (0.15, 0.25, 0.4, 0.2)
#: Up to this many coordinates, their correlations are estimated too.
_DENSE = 60
#: Chains start this many of the scale's s.d. from the mode.
_SCATTER = 2.0


class _State(NamedTuple):
    position: Floats
    momentum: Floats
    energy: float
    gradient: Floats


class _Path(NamedTuple):
    first: _State
    last: _State
    chosen: _State
    log_weight: float
    momentum: Floats


class _Chain:
    def __init__(self, position: Floats, random: np.random.Generator) -> None:
        self.position, self.step, self.divergences = position, 0.3, 0
        self._random = random

    def run(
        self, energy: Callable[[Floats], tuple[float, Floats]], draws: int, *, tune: bool
    ) -> Iterator[Floats]:
        """Yield each new position. Tuning is Nesterov's dual averaging of the log step."""
        self._energy, self.divergences = energy, 0
        state = _State(self.position, self.position, *energy(self.position))
        centre, shortfall, average = math.log(2 * self.step), 0.0, 0.0
        for n in range(1, draws + 1):
            state = self._transition(state)
            self.position = state.position
            if tune:
                shortfall += (_ACCEPTANCE - self._accepted / self._tried - shortfall) / (n + 10)
                self.step = math.exp(centre - 10 * math.sqrt(n) * shortfall)
                average += (math.log(self.step) - average) * n**-0.75
            yield self.position
        if tune:
            self.step = math.exp(average)

    def _transition(self, state: _State) -> _State:
        momentum = self._random.standard_normal(len(state.position))
        start = chosen = state._replace(momentum=momentum)
        self._level = start.energy + momentum @ momentum / 2
        self._accepted, self._tried = 0.0, 0
        path, direction = _Path(start, start, start, 0.0, momentum), 1
        for depth in range(_DEEPEST):
            if self._random.random() < 0.5:
                path, direction = path._replace(first=path.last, last=path.first), -direction
            added = self._extend(path.last, direction * self.step, depth)
            if added is None:
                break
            if self._random.random() < math.exp(min(added.log_weight - path.log_weight, 0)):
                chosen = added.chosen
            if _turns(path, added):
                break
            path = _joined(path, added, chosen)
        return chosen

    def _extend(self, state: _State, step: float, depth: int) -> _Path | None:
        """``2 ** depth`` leapfrog steps, or None if they diverge or turn back."""
        if depth:
            near = self._extend(state, step, depth - 1)
            far = near and self._extend(near.last, step, depth - 1)
            if near is None or far is None or _turns(near, far):
                return None
            path = _joined(near, far, near.chosen)
            if self._random.random() < math.exp(far.log_weight - path.log_weight):
                return path._replace(chosen=far.chosen)
            return path
        momentum = state.momentum - step / 2 * state.gradient
        position = state.position + step * momentum
        energy, gradient = self._energy(position)
        momentum -= step / 2 * gradient
        log_weight = float(self._level - energy - momentum @ momentum / 2)
        self._tried += 1
        if not log_weight > -_DIVERGENCE:
            self.divergences += 1
            return None
        self._accepted += math.exp(min(log_weight, 0))
        state = _State(position, momentum, energy, gradient)
        return _Path(state, state, state, log_weight, momentum)


def _joined(near: _Path, far: _Path, chosen: _State) -> _Path:
    log_weight = np.logaddexp(near.log_weight, far.log_weight)
    return _Path(near.first, far.last, chosen, log_weight, near.momentum + far.momentum)


def _turns(near: _Path, far: _Path) -> bool:
    """Over both halves, or over either half and the nearest state of the other."""
    if _closes(near.first, far.last, near.momentum + far.momentum):
        return True
    return near.first is not near.last and (
        _closes(near.first, far.first, near.momentum + far.first.momentum)
        or _closes(near.last, far.last, near.last.momentum + far.momentum)
    )


def _closes(first: _State, last: _State, momentum: Floats) -> bool:
    return bool(first.momentum.dot(momentum) <= 0 or last.momentum.dot(momentum) <= 0)


def run_chains(
    posterior: Posterior,
    mode: Floats,
    wanted: Callable[[Floats], Floats],
    n_chains: int,
    warmup: int,
    draws: int,
    random: np.random.Generator,
    progress: Progress,
) -> tuple[Floats, int]:
    """Chains x draws of ``wanted(point)``, and how many of those transitions diverged.

    The chains pool their warm-up to estimate one scale. After it they are independent.
    """
    scale = posterior.scale(mode)
    chains = [_Chain(_SCATTER * random.standard_normal(len(mode)), random) for _ in range(n_chains)]
    done = 0

    def advance(steps: int, keep: Callable[[Floats], Floats], *, tune: bool) -> Floats:
        nonlocal done
        kept = []
        for chain in chains:
            for position in chain.run(rounded(posterior, mode, scale), steps, tune=tune):
                kept.append(keep(position))
                done += 1
                progress(done / (n_chains * (warmup + draws)))
        return np.array(kept)

    for window, share in enumerate(_WINDOWS):
        positions = advance(int(share * warmup), np.asarray, tune=True)
        if window in (1, 2):
            root, inverse = _roots(positions)
            scale = scale @ root
            for chain in chains:
                chain.position = inverse @ chain.position
    found = advance(draws, lambda position: wanted(mode + scale @ position), tune=False)
    return found.reshape(n_chains, draws, *found.shape[1:]), sum(c.divergences for c in chains)


def _roots(positions: Floats) -> tuple[Any, Any]:
    """A root of the positions' covariance, and its inverse. Few positions move it little."""
    n, dimensions = positions.shape
    sd = np.sqrt((n * positions.var(axis=0) + 5) / (n + 5))
    if dimensions > _DENSE:
        return diags_array(sd), diags_array(1 / sd)
    trust = n / (n + 3 * dimensions)
    root = np.linalg.cholesky(trust * np.cov(positions.T) + (1 - trust) * np.diag(sd**2))
    return root, np.linalg.inv(root)
