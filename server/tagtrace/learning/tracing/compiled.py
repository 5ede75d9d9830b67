"""The settings that the kernels share, and the chain's update made callable from them."""

from collections.abc import Callable
from typing import Any, cast

from numba import njit
from numba.extending import register_jitable

from tagtrace.learning import knowledge_chain

# Not the whole of fastmath, which would assume that nothing is infinite or NaN.
_OPTIONS: Any = {"fastmath": {"reassoc", "contract", "arcp", "nsz"}, "error_model": "numpy"}


def kernel[F: Callable[..., object]](function: F) -> F:
    # A step that is not inlined costs a count of references for each array that it is given.
    return cast(F, njit(cache=True, nogil=True, forceinline=True, **_OPTIONS)(function))


for _step in (
    knowledge_chain.chance_of,
    knowledge_chain.given_answer,
    knowledge_chain.after_attempt,
):
    register_jitable(**_OPTIONS)(_step)
