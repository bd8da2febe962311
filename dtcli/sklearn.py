"""A classifier and a regressor for scikit-learn. They take the learning keywords of `dtcli.train`."""

import warnings
from inspect import Parameter, Signature
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from dtcli import Model, train
from dtcli.api.arguments import learning_options
from dtcli.api.request import split_options
from dtcli.api.scikit_learn import labelled, refuse_unknown, without_use
from dtcli.api.wording import as_keywords, in_keywords

LEARNING = list(learning_options())


def _constructor(*own: str) -> Any:
    """An `__init__` whose signature, which scikit-learn reads, has the learning options and the `own`."""
    names = [*LEARNING, *own]
    keywords = [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in names]
    signature = Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *keywords])

    def __init__(self: Any, **parameters: Any) -> None:
        refuse_unknown(parameters, names)
        vars(self).update(dict.fromkeys(names) | parameters)

    __init__.__signature__ = signature  # type: ignore[attr-defined]
    return __init__


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def set_params(self, **parameters: Any) -> Any:
        refuse_unknown(parameters, self.get_params())
        return super().set_params(**parameters)

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share of the gain. They sum to 1, unless the model has no split."""
        return np.array(self._fitted().importance()["gain"][self._names()])

    def get_n_leaves(self) -> int:
        return self._fitted().leaves

    def get_depth(self) -> int:
        return self._fitted().depth

    def apply(self, X: Any) -> NDArray[np.intp]:
        """The node where each row ends, as a column number of `decision_path`."""
        nodes, starts, _ = self._fitted().paths(self._frame(X))
        return np.asarray(nodes[starts[1:] - 1], np.intp)

    def decision_path(self, X: Any) -> Any:
        """A sparse matrix of rows by nodes, with a 1 where the row passes through the node."""
        nodes, starts, width = self._fitted().paths(self._frame(X))
        return csr_matrix((np.ones(len(nodes), np.intp), nodes, starts), shape=(len(starts) - 1, width))

    def _fitted(self) -> Model:
        check_is_fitted(self)
        model: Model = self.model_
        return model

    def _names(self) -> list[str]:
        return [*getattr(self, "feature_names_in_", (f"x{at}" for at in range(self.n_features_in_)))]

    def _frame(self, X: Any, reset: bool = False) -> pd.DataFrame:
        is_frame = isinstance(X, pd.DataFrame)
        X = validate_data(self, X, reset=reset, skip_check_array=is_frame, ensure_all_finite="allow-nan")
        return pd.DataFrame(X).set_axis(self._names(), axis=1)

    def _target(self, y: Any, dtype: Any) -> Any:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        return check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=dtype, input_name="y")

    @in_keywords
    def _learn(self, frame: Any, y: Any, sample_weight: Any, defaults: dict[str, Any], **keys: Any) -> Self:
        """`keys` holds each row's group and time, if they were given."""
        check_consistent_length(frame, y, *keys.values())
        options, weights = self._options(defaults), None
        if sample_weight is not None:
            weights = _check_sample_weight(sample_weight, frame, ensure_non_negative=True)
            if not weights.any():
                raise ValueError("Sample weights must not all be zero.")
            # scikit-learn takes whole weights as repeated rows
            options["weight_kind"] = "relative" if (weights % 1).any() else "counts"
        keys = {role: pd.Series(values).array for role, values in keys.items() if values is not None}
        frame, reading = labelled(frame, y, weights, **keys)
        jobs = None if self.n_jobs is None else effective_n_jobs(self.n_jobs)
        if (positive := getattr(self, "positive", None)) is not None:
            options["positive"] = str(positive)
        self.model_ = train(frame, jobs=jobs, **reading, **options)
        return self

    def _options(self, defaults: dict[str, Any]) -> dict[str, Any]:
        """A grid pairs every value with every other, so an option with no use here is only warned of."""
        given = {name: getattr(self, name) for name in LEARNING}
        if isinstance(self.random_state, Integral):
            given["seed"] = self.random_state
        elif self.random_state is not None:
            given["seed"] = check_random_state(self.random_state).randint(2**31 - 1)
        changes = defaults | split_options(given)[0]
        for name, refusal in without_use(changes).items():
            warnings.warn(as_keywords(refusal), stacklevel=2)
            del changes[name]
        return changes


class TreeClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """J48's tree, by default. After `fit`, `model_` is a `dtcli.Model`."""

    __init__ = _constructor("class_weight", "positive", "random_state", "n_jobs")

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, times: Any = None) -> Self:
        """Pruning and tuning hold out whole `groups`, and the latest `times`."""
        frame, y = self._frame(X, reset=True), self._target(y, None)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if self.class_weight is not None:
            by_class = compute_sample_weight(self.class_weight, y)
            sample_weight = by_class * _check_sample_weight(sample_weight, y, ensure_non_negative=True)
        labels = pd.Categorical.from_codes(codes, self.classes_)
        return self._learn(frame, labels, sample_weight, {}, group=groups, time=times)

    def predict(self, X: Any) -> NDArray[Any]:
        labels = self._fitted().predict(self._frame(X))
        return np.asarray(self.classes_[labels.cat.codes.to_numpy()])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return np.array(self._fitted().predict_proba(self._frame(X)))


class TreeRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """CART's tree. Like scikit-learn's own, it is unpruned unless `prune` or `alpha` is given."""

    __init__ = _constructor("random_state", "n_jobs")

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, times: Any = None) -> Self:
        """Pruning and tuning hold out whole `groups`, and the latest `times`."""
        frame, y = self._frame(X, reset=True), self._target(y, np.float64)
        defaults = {"algorithm": "cart", "prune": "none" if self.alpha is None else "ccp"}
        if self.algorithm == "compact":
            del defaults["prune"]
        if self.gradient_boost or self.boost:
            defaults = {}
        return self._learn(frame, y, sample_weight, defaults, group=groups, time=times)

    def predict(self, X: Any) -> NDArray[np.float64]:
        return np.array(self._fitted().predict(self._frame(X)))
