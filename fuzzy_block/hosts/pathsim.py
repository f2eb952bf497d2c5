"""The clustering block and its companions as PathSim blocks."""

import math
from collections.abc import Callable, Iterable
from inspect import Parameter, signature
from pathlib import Path
from typing import Any

import numpy as np

from fuzzy_block import companions
from fuzzy_block.common.arrays import Floats
from fuzzy_block.companions.clusters import Clusters, fitted
from fuzzy_block.companions.live import DIMENSIONS, LIVE_PROPERTIES, REFIT_EVERY, WINDOW
from fuzzy_block.companions.membership import require_clusters
from fuzzy_block.hosts.shared import (
    DEFAULTS,
    PERIOD,
    Fitted,
    checked_period,
    edited,
    needs,
    x_and_y,
)
from fuzzy_block.properties import PROPERTIES

with needs("pathsim>=0.32"):
    from pathsim.blocks._block import Block
    from pathsim.events import Schedule
    from pathsim.optim.operator import Operator
    from pathsim.utils.carrier import Vector

__all__ = ["FuzzyClustering", "LiveClustering", "Membership"]


def _takes[Init: Callable[..., None]](names: Iterable[str]) -> Callable[[Init], Init]:
    """Spell out `**properties` in the signature, where PathSim's editors look for settings."""

    def spell_out(init: Init) -> Init:
        *own, _properties = signature(init).parameters.values()
        declared = (
            Parameter(n, Parameter.KEYWORD_ONLY, default=getattr(DEFAULTS, n)) for n in names
        )
        init.__dict__["__signature__"] = signature(init).replace(parameters=[*own, *declared])
        return init

    return spell_out


def _center_ports(count: int) -> dict[str, Any]:
    return {"x": Vector(count), "y": Vector(count, start=count)}


class _Block(Block):  # type: ignore[misc]
    @classmethod
    def icon(cls) -> str | None:
        path = Path(__file__).with_name("icons") / f"{cls.__name__}.svg"
        return path.read_text(encoding="utf-8") if path.is_file() else None


class FuzzyClustering(Fitted, _Block):
    """A source whose vector ports `x` and `y` carry the coordinates of the cluster centres.

    It clusters once, when it is made, from the properties of `FuzzyClusteringBlock`, or takes
    `clusters`: such a block, or a result. `U`, `J`, `result` and `scatter()` show the rest.
    """

    input_port_labels: dict[str, Any] = {}  # noqa: RUF012
    port_parameters = ("clusters", *PROPERTIES)

    @_takes(PROPERTIES)
    def __init__(self, clusters: Clusters | None = None, **properties: object) -> None:
        result = fitted(clusters, edited(properties))
        require_clusters(result.n_clusters)
        self._adopt(result)
        self.output_port_labels = _center_ports(self.result.n_clusters)
        super().__init__()
        self._values = np.concatenate(x_and_y(self.result.centers))
        self.update(0.0)

    def __len__(self) -> int:
        return 0  # no path from an input to an output

    def update(self, t: float) -> None:
        self.outputs.update_from_array(self._values)

    def plot(self, *args: object, **kwargs: object) -> tuple[Any, Any]:
        """The scatter's figure and axes; `Simulation.plot` calls this."""
        figure = self.scatter()
        return figure, figure.axes[0]


class Membership(Fitted, _Block):
    """Inputs 0 … d − 1 are a point; the vector port `u` carries its C degrees of membership.

    Give it `clusters` (a clustering block or a result), or the properties that find them.
    """

    port_parameters = FuzzyClustering.port_parameters

    @_takes(PROPERTIES)
    def __init__(self, clusters: Clusters | None = None, **properties: object) -> None:
        membership = companions.Membership(clusters, **edited(properties))
        self._adopt(membership.result)
        self.output_port_labels = {"u": Vector(self.result.n_clusters)}
        super().__init__()
        self.op_alg = Operator(membership)


class LiveClustering(_Block):
    """Samples inputs 0 … d − 1 every `period`, and clusters the last `window` samples.

    The vector ports `x` and `y` carry the centres, and `ready` is 1 once the window has filled.
    """

    linearizable = False
    port_parameters = ("n_clusters", "initial_centers")

    @_takes(LIVE_PROPERTIES)
    def __init__(
        self,
        *,
        period: float = PERIOD,
        window: int = WINDOW,
        dimensions: int = DIMENSIONS,
        refit_every: int = REFIT_EVERY,
        **properties: object,
    ) -> None:
        self.live = companions.LiveClustering(
            window=window, dimensions=dimensions, refit_every=refit_every, **edited(properties)
        )
        count = self.live.n_clusters
        self.output_port_labels = {**_center_ports(count), "ready": 2 * count}
        super().__init__()
        # An event fires on accepted steps only, and an adaptive solver lands on its time.
        self.events = [_Ticks(t_period=checked_period(period), func_act=self._sample)]
        self.reset()

    @property
    def centers(self) -> Floats:
        """C x d, in port order."""
        return self.live.centers

    def __len__(self) -> int:
        return 0

    def reset(self) -> None:
        super().reset()
        self.live.reset()
        self._publish()

    def load_checkpoint(self, *checkpoint: object) -> None:
        """A checkpoint does not hold the window, so it fills again."""
        super().load_checkpoint(*checkpoint)
        self.reset()

    def _sample(self, t: float) -> None:
        if self:  # PathSim goes on firing the events of a block that is switched off
            self.live.sample(self.inputs.to_array())
            self._publish()

    def _publish(self) -> None:
        self.outputs.update_from_array(np.concatenate([*x_and_y(self.centers), [self.live.ready]]))


class _Ticks(Schedule):  # type: ignore[misc]
    """A schedule that keeps no list of past events and does not replay missed ones."""

    t_start: float

    def resolve(self, t: float) -> None:
        tick = max(round(self.t_start / self.t_period), math.floor(t / self.t_period + 1e-6))
        self.t_start = (tick + 1) * self.t_period
        self.func_act(t)

    def reset(self) -> None:
        super().reset()
        self.t_start = 0.0
