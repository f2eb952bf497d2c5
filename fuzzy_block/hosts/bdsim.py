"""The clustering block and its companions as bdsim blocks.

`BDSim(packages="fuzzy_block")` finds them through `fuzzy_block.blocks`.
"""

import math
from inspect import signature
from typing import Any

import numpy as np

from fuzzy_block import companions
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.companions.clusters import Clusters, fitted
from fuzzy_block.companions.fuzzy_model import Rules
from fuzzy_block.hosts.shared import PERIOD, Fitted, checked_period, edited, needs, x_and_y
from fuzzy_block.models import RuleModel
from fuzzy_block.plotting.wording import auto_chose
from fuzzy_block.properties import PROPERTIES

with needs("bdsim>=1.5"):
    from bdsim.block import Block, FunctionBlock, SampledBlock, SourceBlock
    from bdsim.components import Clock

__all__ = ["FuzzyClustering", "FuzzyModel", "LiveClustering", "Membership"]

# bdsim handles events this close together at the time of the first.
_SAME_TIME = 1e-6
_OWN_SETTINGS = ("clusters", "model", "period", "window", "dimensions", "refit_every")


def _split(settings: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options of every bdsim block, and ours."""
    common = signature(Block.__init__).parameters
    ours = {name: value for name, value in settings.items() if name not in common}
    return {name: settings[name] for name in settings if name in common}, edited(ours)


def _joined(inputs: list[Any]) -> Any:
    return inputs[0] if len(inputs) == 1 else np.hstack(inputs)


class _Reporting(Block):
    """Says what each "auto" chose, unless the run is quiet, and keeps its settings fixed."""

    _talks = False

    def __setattr__(self, name: str, value: object) -> None:
        if name in PROPERTIES or name in _OWN_SETTINGS:
            raise FuzzyBlockError(_("fixed when the block is made; make a new block"), name)
        super().__setattr__(name, value)

    def start(self, simstate: Any) -> None:
        self._talks = simstate is not None and not simstate.options.quiet
        self._tell_choices()

    def _tell_choices(self) -> None:
        if self._talks and self.chosen:
            print(f"{self.name}: {auto_chose(self.chosen)}")


class FuzzyClustering(Fitted, _Reporting, SourceBlock):
    """A source whose outputs `x` and `y` carry the coordinates of the cluster centres.

    It clusters once, when it is made, from the properties of `FuzzyClusteringBlock`, or takes
    `clusters`: such a block, a result, a model or its file. `U`, `J`, `chosen`, `result` and
    `scatter()` show the rest.
    """

    nin, nout = 0, 2
    outlabels = ("x", "y")

    def __init__(self, clusters: Clusters | None = None, **settings: Any) -> None:
        common, properties = _split(settings)
        found = fitted(clusters, properties)
        super().__init__(**common)
        self._take(found)
        self._values = x_and_y(found.centers)

    def output(self, t: float, u: list[Any], x: Floats) -> list[Any]:
        return self._values


class Membership(Fitted, _Reporting, FunctionBlock):
    """The inputs, end to end, are a point; the outputs are its C memberships `u` and `novelty`.

    Give it `clusters` (a model, its file, a result or a clustering block), or the properties that
    find them. The novelty is above 1 while the point is unlike any known regime.
    """

    nin, nout = 1, 2
    outlabels = ("u", "novelty")

    def __init__(self, clusters: Clusters | None = None, **settings: Any) -> None:
        common, properties = _split(settings)
        membership = companions.Membership(clusters, **properties)
        super().__init__(**common)
        self._take(membership.clusters)
        self._membership = membership

    def output(self, t: float, u: list[Any], x: Floats) -> list[Any]:
        return list(self._membership.outputs(_joined(u)))


class FuzzyModel(_Reporting, FunctionBlock):
    """The inputs, end to end, are those of a `model` of rules; the output `value` is its target.

    Give it the model or its file.
    """

    nin, nout = 1, 1
    outlabels = ("value",)

    def __init__(self, model: Rules | None = None, **blockargs: Any) -> None:
        rules = companions.FuzzyModel(model)
        super().__init__(**blockargs)
        self._rules = rules

    @property
    def model(self) -> RuleModel:
        return self._rules.model

    @property
    def chosen(self) -> dict[str, float | str]:
        return self._rules.chosen

    def output(self, t: float, u: list[Any], x: Floats) -> list[Any]:
        return [self._rules(_joined(u))]


class LiveClustering(_Reporting, SampledBlock):
    """Samples its inputs on `clock`, or every `period`, and clusters the last `window` samples.

    The outputs `x` and `y` carry the centres, and `ready` is 1 once the window has filled.
    Each input is one coordinate; for a vector input, give `dimensions`.
    """

    nin, nout = 2, 3
    outlabels = ("x", "y", "ready")

    def __init__(
        self, clock: Clock | None = None, *, period: float | None = None, **settings: Any
    ) -> None:
        common, properties = _split(settings)
        live = companions.LiveClustering(**{"dimensions": common.get("nin", 2), **properties})
        if clock is None and "bd" in common:
            clock = common["bd"].clock(checked_period(PERIOD if period is None else period))
        elif not isinstance(clock, Clock) or period is not None:
            raise FuzzyBlockError(_("give either a clock of the diagram or a period"), "clock")
        elif clock.bd is not common.get("bd", clock.bd):
            # A subsystem is copied, and its parent's clock would go on ticking the original.
            clock = common["bd"].clock(clock.T, offset=clock.offset)
        # The state is only the number of the tick, as bdsim logs every state for the whole run.
        super().__init__(clock, x0=[0.0], **common)
        self.live, self._offset = live, clock.offset
        self.reset()

    @property
    def centers(self) -> Floats:
        """C x d, in port order."""
        return self.live.centers

    @property
    def chosen(self) -> dict[str, float | str]:
        """By property name, what each "auto" chose; empty until the first fit."""
        return dict(self.live.chosen)

    def start(self, simstate: Any) -> None:
        """bdsim takes a subsystem's blocks but not its clocks, so there the block adds its own."""
        super().start(simstate)
        context = self.bd.runtime._get_context()
        if context and self._clock not in context.bd.clocklist:
            self._clock = context.bd.clock(self.T, offset=self._offset)
            self._clock.add_block(self)
            self._clock.start(simstate)

    def reset(self) -> None:
        self.live.reset()
        self._tick = 0

    def output(self, t: float, u: list[Any], x: Floats) -> list[Any]:
        return [*x_and_y(self.live.centers), float(self.live.ready)]

    def next(self, t: float, u: list[Any], x: Floats) -> Floats:
        # bdsim calls this on the ticks of every clock in the diagram, not only of this one.
        tick = math.floor((t - self._offset + min(_SAME_TIME, self.T / 2)) / self.T)
        if tick > self._tick:
            self._tick, chosen = tick, self.chosen
            self.live.sample(_joined(u))
            if self.chosen != chosen:
                self._tell_choices()
        return np.array([float(self._tick)])
