"""Every property of the block: type, range, default, label, help and when it shows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from fuzzy_block.clustering import ALGORITHMS
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.common.limits import MAX_CLUSTERS
from fuzzy_block.properties.fields import Property, PropertySet, Rule
from fuzzy_block.properties.inputs import ArrayProperties, FileProperties
from fuzzy_block.properties.values import (
    AS_NUMBER,
    Auto,
    Centers,
    ClusterCount,
    Count,
    Names,
    Positive,
    Ranges,
    Real,
)


@dataclass(frozen=True, eq=False)
class _Registered(Mapping[str, str]):
    """A text of each algorithm that has it, as the registry is at the moment of asking."""

    text: str = "label"
    taking: str = ""  # only those that list this setting

    def __getitem__(self, name: str) -> str:
        text: str = getattr(ALGORITHMS[name], self.text)
        if not text or (self.taking and self.taking not in ALGORITHMS[name].settings):
            raise KeyError(name)
        return text

    def __iter__(self) -> Iterator[str]:
        return (name for name in ALGORITHMS if name in self)

    def __len__(self) -> int:
        return sum(name in self for name in ALGORITHMS)


def _taken(setting: str) -> Rule:
    return {"algorithm": _Registered(taking=setting)}


def check_ratios(accept: float, reject: float) -> None:
    if reject >= accept:
        reason = _("must be below the accept ratio (accept_ratio = {accept:g}), not {reject:g}")
        raise FuzzyBlockError(reason.format(accept=accept, reject=reject), "reject_ratio")


class ReportProperties(PropertySet):
    """How clusters that are already found are reported."""

    cluster_names: Annotated[
        Names,
        Property(
            N_("Names of the clusters"),
            N_("What to call the clusters, in the order of the ports."),
            stage="report",
            allowed=N_("names separated by commas or semicolons, such as closed, open"),
        ),
    ] = ()
    min_duration: Annotated[
        Auto | Annotated[Real, Field(ge=0), AS_NUMBER],
        Property(
            N_("Shortest episode"),
            N_("A shorter stay in a cluster is no episode. In seconds, or rows without a time."),
            stage="report",
            advanced=True,
        ),
    ] = "auto"


class ClusteringProperties(PropertySet):
    """How the clusters are found."""

    algorithm: Annotated[
        str,
        Property(
            N_("Clustering algorithm"),
            N_("How the clusters are found."),
            stage="method",
            choices=_Registered(),
            choice_help=_Registered("advice"),
            documented=True,
        ),
    ] = "fcm"
    n_clusters: Annotated[
        ClusterCount | Auto,
        Property(
            N_("Number of clusters"),
            N_("How many centres to find. With auto, as many as the data show."),
            when=_taken("n_clusters"),
            documented=True,
        ),
    ] = 3
    max_clusters: Annotated[
        Annotated[int, Field(ge=2, le=MAX_CLUSTERS), AS_NUMBER] | Auto,
        Property(
            N_("Largest number of clusters"),
            N_("With auto, the search goes on while more clusters keep helping."),
            when={**_taken("max_clusters"), "n_clusters": ("auto",)},
        ),
    ] = "auto"
    tolerance: Annotated[
        Positive,
        Property(
            N_("Stopping tolerance"),
            N_("The iteration stops when a step changes the result by less than this."),
            when=_taken("tolerance"),
            documented=True,
        ),
    ] = 1e-5
    max_iterations: Annotated[
        Count,
        Property(
            N_("Maximum number of iterations"),
            N_("The iteration stops after this many steps even if it has not converged."),
            when=_taken("max_iterations"),
            documented=True,
        ),
    ] = 100
    fuzzifier: Annotated[
        Annotated[Real, Field(gt=1), AS_NUMBER] | Auto,
        Property(
            N_("Fuzzifier"),
            N_("The exponent m: near 1 the clusters are crisp. Auto is 2 unless that loses one."),
            when=_taken("fuzzifier"),
            documented=True,
        ),
    ] = "auto"
    influence_range: Annotated[
        Auto | Ranges,
        Property(
            N_("Range of influence"),
            N_("The radius of a cluster; a smaller one gives more centres. Auto is normally 50%."),
            when=_taken("influence_range"),
            allowed=N_("auto, a share of each range such as 50%, a radius > 0, or one per axis"),
            documented=True,
        ),
    ] = "auto"
    squash_factor: Annotated[
        Positive,
        Property(
            N_("Squash factor"),
            N_("How far, in ranges of influence, a centre suppresses other centres."),
            when=_taken("squash_factor"),
            documented=True,
        ),
    ] = 1.25
    accept_ratio: Annotated[
        Annotated[Real, Field(gt=0, le=1), AS_NUMBER],
        Property(
            N_("Accept ratio"),
            N_("A point with more than this share of the first centre's potential is a centre."),
            when=_taken("accept_ratio"),
            documented=True,
        ),
    ] = 0.5
    reject_ratio: Annotated[
        Annotated[Real, Field(ge=0), AS_NUMBER],
        Property(
            N_("Reject ratio"),
            N_("The search ends below this share of the first centre's potential."),
            when=_taken("reject_ratio"),
            allowed=N_("a number ≥ 0 and below the accept ratio"),
            documented=True,
        ),
    ] = 0.15
    radius: Annotated[
        Positive | Auto,
        Property(
            N_("Neighbourhood radius"),
            N_(
                "Points this close are neighbours. "
                "Auto takes the radius at which the clusters stand out best."
            ),
            when=_taken("radius"),
        ),
    ] = "auto"
    min_points: Annotated[
        Count | Auto,
        Property(
            N_("Minimum number of points"),
            N_(
                "A core point has at least this many points within the radius, itself included. "
                "Auto is 5, or more where an automatic radius needs it."
            ),
            when=_taken("min_points"),
        ),
    ] = "auto"
    scaling: Annotated[
        str,
        Property(
            N_("Scaling of the axes"),
            N_("Makes axes in different units comparable. Centres stay in data units."),
            stage="method",
            choices={
                "auto": N_("Automatic"),
                "none": N_("No scaling"),
                "learned": N_("By the noise within the regimes"),
                "minmax": N_("To the range 0…1"),
                "zscore": N_("To unit variance (z-score)"),
            },
        ),
    ] = "auto"
    init: Annotated[
        str,
        Property(
            N_("Start"),
            N_("The search avoids poor local minima; a random start often ends in one."),
            when=_taken("init"),
            choices={"search": N_("Search for the best"), "random": N_("Random memberships")},
            advanced=True,
        ),
    ] = "search"
    initial_centers: Annotated[
        Centers,
        Property(
            N_("Initial centres"),
            N_("Start from these centres instead, and keep their order on the ports."),
            when=_taken("initial_centers"),
            allowed=N_("one row of coordinates per centre, such as [1 2; 8 5]"),
            advanced=True,
        ),
    ] = None
    seed: Annotated[
        Annotated[int, Field(ge=0), AS_NUMBER],
        Property(
            N_("Random seed"),
            N_("The same data and seed always give the same result."),
            when=_taken("seed"),
            advanced=True,
        ),
    ] = 0
    stop_rule: Annotated[
        str,
        Property(
            N_("Stop rule"),
            N_("What the tolerance applies to. Automatic is J for fuzzy C-means and U otherwise."),
            when=_taken("stop_rule"),
            choices={
                "auto": N_("Automatic"),
                "objective": N_("Change of the objective J"),
                "partition": N_("Change of the memberships U"),
            },
            advanced=True,
        ),
    ] = "auto"
    metric: Annotated[
        str,
        Property(
            N_("Distance"),
            N_("Manhattan distance makes the centres medians, which resist outliers."),
            when=_taken("metric"),
            choices={"euclidean": N_("Euclidean"), "manhattan": N_("Manhattan")},
            advanced=True,
        ),
    ] = "euclidean"

    def check_agreement(self) -> None:
        check_ratios(self.accept_ratio, self.reject_ratio)
        given = len(self.initial_centers or ())
        if given and given != self.n_clusters and self.shows("initial_centers"):
            reason = _("their number, {given}, is not the number of clusters, {count}")
            raise FuzzyBlockError(
                reason.format(given=given, count=self.n_clusters), "initial_centers"
            )


# The fields of the last base come first.
class Properties(ReportProperties, ClusteringProperties, FileProperties, ArrayProperties):
    """The properties of the Fuzzy clustering block."""

    @classmethod
    def implied(cls, changes: Mapping[str, object]) -> dict[str, object]:
        others: dict[str, object] = {"input_mode": "file"} if changes.get("file_name") else {}
        if isinstance(centers := changes.get("initial_centers"), tuple):
            others["n_clusters"] = len(centers)
        return others


PROPERTIES = Properties.declared()
