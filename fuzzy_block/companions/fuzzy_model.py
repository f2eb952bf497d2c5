"""The value of fuzzy rules on a signal, for feed-forward and soft sensors."""

from os import PathLike

import numpy as np
from numpy.typing import ArrayLike

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.companions.signals import as_point
from fuzzy_block.data.writing import PathName
from fuzzy_block.models import RuleModel, load_model

type Rules = RuleModel | PathName


class FuzzyModel:
    """Maps d values in data units to the target of a `model` of rules, or of its file.

    It keeps no state. While the signal is lost, it gives the target's mean.
    """

    def __init__(self, model: Rules | None) -> None:
        found = load_model(model) if isinstance(model, str | PathLike) else model
        if not isinstance(found, RuleModel):
            raise FuzzyBlockError(_("expected a model made by fit_rules(), or its file"), "model")
        self._model, self._dimensions = found, len(found.names)

    @property
    def model(self) -> RuleModel:
        return self._model

    @property
    def chosen(self) -> dict[str, float | str]:
        """By setting, what each "auto" chose when the rules were fitted."""
        return dict(self._model.chosen)

    def __call__(self, signal: ArrayLike) -> float:
        point = as_point(signal, self._dimensions)
        return self._model.lost_value if point is None else self._model.value(point)

    def jacobian(self, signal: ArrayLike) -> Floats:
        """1 x d derivatives."""
        point = as_point(signal, self._dimensions)
        slopes = np.zeros(self._dimensions) if point is None else self._model.gradient(point)
        return slopes[None]
