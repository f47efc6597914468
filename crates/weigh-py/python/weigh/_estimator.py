"""What the estimators of classes and of amounts share."""

import json
from collections.abc import Sequence
from html import escape
from os import PathLike
from typing import Any, Self

import numpy as np
from sklearn.utils import estimator_html_repr
from sklearn.utils.validation import check_is_fitted

from . import _arrow, _core, _labels, _notes
from ._arrow import Frame, Table, to_learn_from
from ._labels import Target
from ._parameters import Parameters
from ._results import Result


class RuleEstimator(Parameters):
    """A fit, its model, and what was found of it."""

    _stream: _core.Stream | None = None

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        test: tuple[Any, ...] | None = None,
    ) -> Self:
        """Learns from all rows. Only the ratios of weights matter: a row is one observation.

        `groups` has the key of each row, such as its patient. `test` is an `X` and a `y` that were
        held out, with their groups if there are any, to validate on in place of folds.
        """
        options, table, held_out = self._options(), to_learn_from(X), None
        classes, target = self._target(y, sample_weight, table.rows, None)
        if test is not None:
            other = to_learn_from(test[0])
            _, labels = self._target(test[1], None, other.rows, () if classes is None else classes)
            held_out = other.frame(), labels, _labels.keys(*test[2:])
        rows = table.frame(), target, _labels.keys(groups)
        model, findings = _core.learn(rows, held_out, options)
        if classes is not None:
            self.classes_ = classes
        return self._adopt(model, findings, table.named)

    def _target(self, y: Any, weights: Any, rows: int, known: Any) -> tuple[Any, Target]:
        """The classes, or None for amounts, and the labels. Held-out rows have `known` classes."""
        raise NotImplementedError

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Opens a file from `save` or `weigh learn --out`, or of rules. It holds no `findings_`."""
        return cls._of(_core.Model.load(path))

    @classmethod
    def from_rules(cls, text: str) -> Self:
        """The model of a text such as `repaid is no if late > 2, else yes`, or from `to_rules`."""
        return cls._of(_core.Model.from_rules(text))

    @classmethod
    def _of(cls, model: _core.Model) -> Self:
        named = model.columns() != _arrow.numbered(len(model.columns()))
        return cls()._adopt(model, None, named)

    @property
    def conditions_(self) -> int:
        return self._fitted().conditions()

    @property
    def size_(self) -> int:
        return self._fitted().size()

    @property
    def units_(self) -> Result:
        return Result(self.findings_["units"])

    @property
    def findings_(self) -> Result:
        check_is_fitted(self)
        if self._stream:
            return Result(json.loads(self._stream.standing()))
        if self._findings is None:
            raise AttributeError("a model from a file has its rules, but not their records")
        return self._findings

    @property
    def reliability_(self) -> float:
        return self._validated("reliability")

    @property
    def smaller_(self) -> list[Result]:
        has_amounts = self.findings_.get("law") or self.findings_.get("r2")
        self._validated("r2" if has_amounts else "reliability")
        return [Result(smaller) for smaller in self.findings_["smaller"]]

    def __str__(self) -> str:
        if not self.__sklearn_is_fitted__():
            return repr(self)
        return self._stream.account() if self._stream else self._account(as_page=False)

    def _account(self, as_page: bool) -> str:
        findings = self._findings and json.dumps(self._findings)
        return _core.account(self._fitted(), findings or None, as_page)

    def _repr_html_(self) -> str:
        if not self.__sklearn_is_fitted__():
            return str(estimator_html_repr(self))
        if not self._findings:
            # Jupyter would set whatever lies between two dollar signs as mathematics.
            return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(str(self))}</pre>'
        # A frame keeps the styles of the program's report apart from the notebook's.
        page = escape(self._account(as_page=True))
        style = "width:100%;height:720px;border:0;resize:vertical"
        return f'<div><iframe sandbox style="{style}" srcdoc="{page}"></iframe></div>'

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": str(self), "text/html": self._repr_html_()}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _adopt(self, model: _core.Model, findings: str | None, named: bool) -> Self:
        self._begin(model, model.columns(), named)
        self._findings = None if findings is None else Result(json.loads(findings))
        for note in _core.notes(findings) if findings else ():
            _notes.warn(note)
        return self

    def _begin(self, model: _core.Model | None, columns: list[str], named: bool) -> None:
        self._model, self._findings, self._stream = model, None, None
        self._columns = columns
        self.n_features_in_ = len(columns)
        self.__dict__.pop("feature_names_in_", None)
        if named:
            self.feature_names_in_ = np.array(columns, dtype=object)

    def _fitted(self) -> _core.Model:
        check_is_fitted(self)
        model = self._stream.model() if self._stream else self._model
        assert model
        return model

    def _validated(self, figure: str) -> float:
        if self.findings_.get(figure) is None:
            raise AttributeError(f"{figure}_ is measured on held-out rows; fit with folds=5")
        return float(self.findings_[figure])

    def _frame(self, table: Table, names: list[str], wanted: Sequence[int]) -> Frame:
        """The `wanted` ones among the columns that the model knows by these `names`."""
        if find := table.arranged(names, hasattr(self, "feature_names_in_")):
            return table.frame((names[index], find(index)) for index in wanted)
        if not self._stream and self._fitted().is_written():
            # A text of rules knows only the columns that it mentions, and not their places.
            if set(names) <= set(table.names):
                return table.frame((names[index], table.find(names[index])) for index in wanted)
            if hasattr(self, "feature_names_in_"):
                raise ValueError(
                    f"the rules name the columns {names[:12]}, and X has no names; pass a data "
                    "frame or a dictionary, or call the columns x0, x1 and so on in the rules"
                )
        if len(table.columns) != len(names):
            raise ValueError(
                f"X has {len(table.columns)} features, but {type(self).__name__} is expecting "
                f"{len(names)} features as input"
            )
        return table.frame((names[index], table.columns[index]) for index in wanted)
