"""Latent Dirichlet allocation as a scikit-learn transformer."""

from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array, check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from tagtrace.learning.arrays import Floats, shares
from tagtrace.learning.lda.cvb0 import fit_cvb0
from tagtrace.learning.lda.gibbs import fit_gibbs
from tagtrace.learning.lda.inference import completion_likelihood, infer_mixes
from tagtrace.learning.lda.starts import first_guess, widest

MAX_BYTES = 8 * 10**9


class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """LDA on a documents x words matrix of counts.

    A document has a mix of topics, drawn from Dirichlet(``alpha``), and a topic has a distribution
    of words, drawn from Dirichlet(``beta``). A fit that needs more than 8 GB is refused.

    Parameters
    ----------
    n_topics : the number of topics, T.
    alpha : the prior count of each topic in a document. ``"paper"`` is 50 / T.
    beta : the prior count of each word in a topic. ``"paper"`` is 200 / the number of words.
    method : ``"cvb0"``, the fast variational fit, or ``"gibbs"``, the paper's collapsed sampler,
        which needs whole counts.
    init : topics x words counts to start from, such as an earlier ``components_``. Without them,
        CVB0 starts from a clustering of the documents, and Gibbs at random.
    max_iter : the most sweeps over the corpus. Gibbs makes them all.
    tol : CVB0 stops when a sweep changes its leave-one-out perplexity by less than this share.
    random_state : a seed, for a fit that can be repeated.

    Attributes
    ----------
    components_ : topics x words. A row divided by its sum is that topic's word distribution.
    alpha_, beta_ : the priors as numbers.
    n_iter_ : the sweeps made.

    Examples
    --------
    >>> counts = [[9, 8, 0, 0], [7, 9, 0, 0], [0, 0, 8, 9], [0, 0, 9, 6]]
    >>> TopicModel(2, random_state=0).fit_transform(counts).max(axis=1).round(1)
    array([1., 1., 1., 1.])
    """

    def __init__(
        self,
        n_topics: int = 10,
        *,
        alpha: float | Literal["paper"] = 0.1,
        beta: float | Literal["paper"] = 0.01,
        method: Literal["cvb0", "gibbs"] = "cvb0",
        init: Any = None,
        max_iter: int = 500,
        tol: float = 0.0015,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_topics = n_topics
        self.alpha = alpha
        self.beta = beta
        self.method = method
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    # scikit-learn takes an argument by any other name than X for metadata.
    def fit(self, X: Any, y: None = None) -> Self:  # noqa: N803
        counts = self._checked(X, reset=True)
        self._check_parameters(counts)
        shape = (int(self.n_topics), counts.shape[1])
        alpha = _prior(self.alpha, "alpha", paper=50 / shape[0])
        beta = _prior(self.beta, "beta", paper=200 / shape[1])
        random = check_random_state(self.random_state)
        start, sweeps = self._given_start(shape), int(self.max_iter)
        if self.method == "gibbs":
            start = np.zeros(shape) if start is None else start
            found = fit_gibbs(counts, start, alpha, beta, sweeps=sweeps, random=random)
        else:
            start = first_guess(counts, shape[0], alpha, beta, random) if start is None else start
            found, sweeps = fit_cvb0(
                counts, start, alpha, beta, max_sweeps=sweeps, tolerance=self.tol, random=random
            )
        self.components_: Floats = found + beta
        self.alpha_, self.beta_, self.n_iter_ = alpha, beta, sweeps
        return self

    def transform(self, X: Any) -> Floats:  # noqa: N803
        """Each document's mix of topics. A row sums to 1."""
        check_is_fitted(self, "components_")
        return infer_mixes(self._checked(X, reset=False), shares(self.components_), self.alpha_)

    def score(self, X: Any, y: None = None) -> float:  # noqa: N803
        """Minus the log of the perplexity, so that higher is better."""
        check_is_fitted(self, "components_")
        return completion_likelihood(
            self._checked(X, reset=False), shares(self.components_), self.alpha_
        )

    def perplexity(self, X: Any) -> float:  # noqa: N803
        """Of held-out documents: infer each mix from half of the tokens, and predict the rest."""
        return float(np.exp(-self.score(X)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _checked(self, given: Any, *, reset: bool) -> csr_array:
        given = validate_data(self, given, reset=reset, accept_sparse="csr", dtype=np.float64)
        check_non_negative(given, "TopicModel")
        counts = csr_array(given, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts

    def _check_parameters(self, counts: csr_array) -> None:
        check_scalar(self.n_topics, "n_topics", Integral, min_val=1)
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        check_scalar(self.tol, "tol", Real, min_val=0)
        if self.method not in ("cvb0", "gibbs"):
            raise ValueError(f"method must be 'cvb0' or 'gibbs', not {self.method!r}")
        if not counts.nnz:
            raise ValueError("Every count is 0, so there are no words to learn topics from")
        width = widest(int(self.n_topics))
        needed = 32 * width * sum(counts.shape)
        if self.method == "cvb0":
            needed += 4 * width * counts.nnz
        elif (counts.data % 1).any():
            raise ValueError("Gibbs sampling needs whole counts. method='cvb0' takes any")
        else:
            needed += 40 * counts.sum()
        if needed > MAX_BYTES:
            raise ValueError(
                f"This fit needs {needed / 1e9:,.1f} GB, and the limit is {MAX_BYTES / 1e9:.0f}. "
                "Use fewer topics, fewer words or a sample of the documents"
            )

    def _given_start(self, shape: tuple[int, int]) -> Floats | None:
        if self.init is None:
            return None
        start: Floats = check_array(self.init, dtype=np.float64, input_name="init")
        check_non_negative(start, "TopicModel's init")
        if start.shape != shape:
            raise ValueError(f"init must be topics x words, {shape}, not {start.shape}")
        return start


def _prior(given: float | str, name: str, *, paper: float) -> float:
    if isinstance(given, str) and given == "paper":
        return paper
    # The fit is in single precision, where a product of smaller priors would round to 0.
    if not (isinstance(given, Real) and 1e-9 <= float(given) <= 1e9):
        raise ValueError(f"{name} must be 'paper' or a number from 1e-9 to 1e9, not {given!r}")
    return float(given)
