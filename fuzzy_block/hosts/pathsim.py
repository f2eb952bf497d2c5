"""The clustering block and its companions as PathSim blocks."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from inspect import Parameter, signature
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from fuzzy_block import companions
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.companions.clusters import Clusters, Found, fitted, require_clusters
from fuzzy_block.companions.fuzzy_model import Rules
from fuzzy_block.companions.live import DIMENSIONS, LIVE_PROPERTIES, REFIT_EVERY, WINDOW
from fuzzy_block.hosts.shared import (
    DEFAULTS,
    PERIOD,
    Fitted,
    checked_period,
    edited,
    needs,
    x_and_y,
)
from fuzzy_block.models import RuleModel
from fuzzy_block.plotting.wording import auto_chose
from fuzzy_block.properties import PROPERTIES

with needs("pathsim>=0.34"):
    from pathsim.blocks._block import Block
    from pathsim.events import Schedule
    from pathsim.optim.operator import Operator
    from pathsim.utils.carrier import Vector
    from pathsim.utils.logger import LoggerManager
    from pathsim.utils.register import Register

__all__ = ["FuzzyClustering", "FuzzyModel", "LiveClustering", "Membership"]

type Ports = dict[str, Any]
type _Sampled = tuple[companions.LiveClustering, float]  # and the period

_ROUNDING = 1e-6  # of a period: a time this near a tick is on it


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


def _center_ports(count: int) -> Ports:
    return {"x": Vector(count), "y": Vector(count, start=count)}


class _Block(Block):  # type: ignore[misc]
    """Its settings can be read and assigned as attributes, like those of PathSim's own blocks.

    Not by `@mutable`, which keeps a refused value and lets ports change under their wires.
    """

    def __init__(self, **settings: Any) -> None:
        core, self.output_port_labels = self._build(**settings)
        super().__init__()
        self._adopt(core)
        self._settings = settings
        self._defaults = {n: p.default for n, p in signature(type(self)).parameters.items()}

    @abstractmethod
    def _build(self, *args: Any, **settings: Any) -> tuple[Any, Ports]:
        """What does the block's work, and its outputs. It may refuse, so it changes nothing."""

    @abstractmethod
    def _adopt(self, core: Any) -> None: ...

    def set(self, **changes: object) -> None:
        """Change some settings, all or nothing."""
        replaced = changes.get("clusters") is not None  # and with them, whatever found the old ones
        settings = changes if replaced else self._settings | changes
        core, ports = self._build(**settings)
        if len(Register(mapping=ports)) != len(Register(mapping=self.output_port_labels)):
            reason = _("this would change the number of outputs; make a new block")
            raise FuzzyBlockError(reason, next(iter(changes), None))
        self._settings = settings
        self._adopt(core)
        self._structure_changed()
        self._log_choices()

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self).get("_defaults", ()):
            self.set(**{name: value})
        else:
            super().__setattr__(name, value)

    def __getattr__(self, name: str) -> Any:
        # Beside given clusters, the properties' defaults would describe nothing.
        if name in vars(self).get("_defaults", ()) and self._settings.get("clusters") is None:
            return self._settings.get(name, self._defaults[name])
        return object.__getattribute__(self, name)

    def set_solver(self, *solver: object, **options: object) -> None:
        """A simulation calls this as it takes the block in, and by then it has set up its log."""
        self._log_choices()

    def _log_choices(self) -> None:
        if self.chosen:
            log = LoggerManager().get_logger("fuzzy_block")
            log.info("%s: %s", type(self).__name__, auto_chose(self.chosen))

    @classmethod
    def icon(cls) -> str | None:
        path = Path(__file__).with_name("icons") / f"{cls.__name__}.svg"
        return path.read_text(encoding="utf-8") if path.is_file() else None


class FuzzyClustering(Fitted, _Block):
    """A source whose vector ports `x` and `y` carry the coordinates of the cluster centres.

    It clusters once, when it is made, from the properties of `FuzzyClusteringBlock`, or takes
    `clusters`: such a block, a result, a model or its file. `U`, `J`, `chosen`, `result` and
    `scatter()` show the rest.
    """

    input_port_labels: Ports = {}  # noqa: RUF012
    port_parameters = ("clusters", *PROPERTIES)

    @_takes(PROPERTIES)
    def __init__(self, clusters: Clusters | None = None, **properties: object) -> None:
        super().__init__(clusters=clusters, **properties)

    def _build(self, clusters: Clusters | None, **properties: object) -> tuple[Found, Ports]:
        found = fitted(clusters, edited(properties))
        require_clusters(found)
        return found, _center_ports(found.n_clusters)

    def _adopt(self, core: Found) -> None:
        self._take(core)
        self._values = np.concatenate(x_and_y(core.centers))
        self.update(0.0)

    def __len__(self) -> int:
        return 0  # no path from an input to an output

    def update(self, t: float) -> None:
        self.outputs.update_from_array(self._values)

    def plot(self, *args: object, **kwargs: object) -> tuple[Any, Any] | None:
        """The scatter's figure and axes; `Simulation.plot` calls this."""
        if not self.result:
            return None
        figure = self.scatter()
        return figure, figure.axes[0]


class Membership(Fitted, _Block):
    """Inputs 0 … d − 1 are a point; the vector port `u` carries its C degrees of membership.

    `novelty` is above 1 while the point is unlike any known regime. Give it `clusters` (a model,
    its file, a result or a clustering block), or the properties that find them.
    """

    port_parameters = FuzzyClustering.port_parameters

    @_takes(PROPERTIES)
    def __init__(self, clusters: Clusters | None = None, **properties: object) -> None:
        super().__init__(clusters=clusters, **properties)

    def _build(
        self, clusters: Clusters | None, **properties: object
    ) -> tuple[companions.Membership, Ports]:
        core = companions.Membership(clusters, **edited(properties))
        count = core.clusters.n_clusters
        return core, {"u": Vector(count), "novelty": count}

    def _adopt(self, core: companions.Membership) -> None:
        self._take(core.clusters)
        # PathSim's own differences step by 0.1% of a signal, which may be past the next regime.
        self.op_alg = Operator(partial(_in_a_row, core), core.jacobian)


def _in_a_row(membership: companions.Membership, signal: Floats) -> Floats:
    shares, novelty = membership.outputs(signal)
    row = np.empty(len(shares) + 1)
    row[:-1], row[-1] = shares, novelty
    return row


class FuzzyModel(_Block):
    """Inputs 0 … d − 1 are those of a `model` of rules, or of its file; `value` is its target."""

    output_port_labels: Ports = {"value": 0}  # noqa: RUF012

    def __init__(self, model: Rules | None = None) -> None:
        super().__init__(model=model)

    def _build(self, model: Rules | None) -> tuple[companions.FuzzyModel, Ports]:
        return companions.FuzzyModel(model), self.output_port_labels

    def _adopt(self, core: companions.FuzzyModel) -> None:
        self._core, self.op_alg = core, Operator(core, core.jacobian)

    @property
    def model(self) -> RuleModel:
        return self._core.model

    @property
    def chosen(self) -> dict[str, float | str]:
        return self._core.chosen


class LiveClustering(_Block):
    """Samples inputs 0 … d − 1 every `period`, and clusters the last `window` samples.

    The vector ports `x` and `y` carry the centres, and `ready` is 1 once the window has filled.
    """

    live: companions.LiveClustering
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
        # An event fires on accepted steps only, and an adaptive solver lands on its time.
        self._ticks = _Ticks(func_act=self._sample)
        super().__init__(
            period=period,
            window=window,
            dimensions=dimensions,
            refit_every=refit_every,
            **properties,
        )
        self.events = [self._ticks]

    def _build(self, period: object, **settings: Any) -> tuple[_Sampled, Ports]:
        live = companions.LiveClustering(**edited(settings))
        ports = {**_center_ports(live.n_clusters), "ready": 2 * live.n_clusters}
        return (live, checked_period(period)), ports

    def _adopt(self, core: _Sampled) -> None:
        live, self._ticks.t_period = core
        setup = attrgetter("properties", "window", "dimensions", "refit_every")
        if "live" not in vars(self) or setup(live) != setup(self.live):
            self.live = live  # a new period alone keeps the window
        self._publish()

    @property
    def centers(self) -> Floats:
        """C x d, in port order."""
        return self.live.centers

    @property
    def chosen(self) -> dict[str, float | str]:
        """By property name, what each "auto" chose; empty until the first fit."""
        return dict(self.live.chosen)

    def __len__(self) -> int:
        return 0

    def reset(self) -> None:
        super().reset()
        self.live.reset()
        self._publish()

    def to_checkpoint(self, prefix: str, recordings: bool = False) -> tuple[Any, Any]:
        values, arrays = super().to_checkpoint(prefix, recordings)
        values["live"], own = self.live.state()
        values["tick"] = self._ticks.latest
        return values, arrays | {f"{prefix}/live/{name}": array for name, array in own.items()}

    def load_checkpoint(self, prefix: str, json_data: dict[str, Any], npz: Any) -> None:
        super().load_checkpoint(prefix, json_data, npz)
        folder = f"{prefix}/live/"
        own = {key.removeprefix(folder): npz[key] for key in npz if key.startswith(folder)}
        self.live.restore(json_data.get("live", {}), own)
        self._ticks.latest = json_data.get("tick")
        self._publish()

    def _sample(self, t: float) -> None:
        if self:  # PathSim goes on firing the events of a block that is switched off
            chosen = self.chosen
            self.live.sample(self.inputs.to_array())
            self._publish()
            if self.chosen != chosen:
                self._log_choices()

    def _publish(self) -> None:
        self.outputs.update_from_array(np.concatenate([*x_and_y(self.centers), [self.live.ready]]))


class _Ticks(Schedule):  # type: ignore[misc]
    """The multiples of the period. It keeps no list of past events, and replays no missed ones."""

    t_period: float
    latest: float | None = None  # the time of the last tick

    def _next(self) -> float:
        if self.latest is None:
            return 0.0
        return (math.floor(self.latest / self.t_period + _ROUNDING) + 1) * self.t_period

    def resolve(self, t: float) -> None:
        self.latest = max(t, self._next())
        self.func_act(t)

    def reset(self) -> None:
        super().reset()
        self.latest = None
