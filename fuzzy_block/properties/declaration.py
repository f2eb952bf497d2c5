"""Every property of the block: type, range, default, label, help and when it shows."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from fuzzy_block.clustering import ALGORITHMS
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.common.limits import MAX_CLUSTERS
from fuzzy_block.properties.example import EXAMPLE_X, EXAMPLE_Y
from fuzzy_block.properties.fields import Property, Rule, Stage
from fuzzy_block.properties.values import (
    AS_NUMBER,
    Auto,
    Centers,
    ClusterCount,
    Columns,
    Coordinates,
    Count,
    Encoding,
    FileName,
    Positive,
    Ranges,
    Real,
)

ARRAYS: Rule = {"input_mode": ("arrays",)}
FILE: Rule = {"input_mode": ("file",)}
ITERATIVE: Rule = {"algorithm": tuple(name for name, a in ALGORITHMS.items() if a.iterative)}
SUBTRACTIVE: Rule = {"algorithm": ("subtractive",)}
DBSCAN: Rule = {"algorithm": ("dbscan",)}


class Properties(BaseModel):
    """The properties of the Fuzzy clustering block."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    input_mode: Annotated[
        str,
        Property(
            N_("Input data source"),
            N_("Type the coordinates of the points, or read them from a text file."),
            stage="input",
            choices={"arrays": N_("Coordinate arrays"), "file": N_("Text file")},
            documented=True,
        ),
    ] = "arrays"
    x_data: Annotated[
        Coordinates,
        Property(
            N_("X coordinates"),
            N_("The abscissas of the points, typed or pasted from a spreadsheet."),
            stage="input",
            when=ARRAYS,
            allowed=N_("a list of numbers"),
            editor="numbers",
            documented=True,
        ),
    ] = EXAMPLE_X
    y_data: Annotated[
        Coordinates,
        Property(
            N_("Y coordinates"),
            N_("The ordinates of the points, as many as the abscissas."),
            stage="input",
            when=ARRAYS,
            allowed=N_("a list of numbers"),
            editor="numbers",
            documented=True,
        ),
    ] = EXAMPLE_Y
    file_name: Annotated[
        FileName,
        Property(
            N_("Data file"),
            N_("A text file with one point on each line."),
            stage="input",
            when=FILE,
            allowed=N_("a path"),
            editor="file",
            documented=True,
        ),
    ] = ""
    columns: Annotated[
        Columns,
        Property(
            N_("Columns"),
            N_("The columns to cluster; the first two if empty. The ports carry the first two."),
            stage="reading",
            when=FILE,
            allowed=N_("2 to 1000 column numbers (from 1) or header names"),
            editor="columns",
        ),
    ] = None
    algorithm: Annotated[
        str,
        Property(
            N_("Clustering algorithm"),
            N_("How the clusters are found."),
            stage="method",
            choices={name: algorithm.label for name, algorithm in ALGORITHMS.items()},
            documented=True,
        ),
    ] = "fcm"
    n_clusters: Annotated[
        ClusterCount | Auto,
        Property(
            N_("Number of clusters"),
            N_("How many centres to find. With auto, as many as the data show."),
            when=ITERATIVE,
            documented=True,
        ),
    ] = 3
    max_clusters: Annotated[
        Annotated[int, Field(ge=2, le=MAX_CLUSTERS), AS_NUMBER] | Auto,
        Property(
            N_("Largest number of clusters"),
            N_("With auto, the search goes on while more clusters keep helping."),
            when={**ITERATIVE, "n_clusters": ("auto",)},
        ),
    ] = "auto"
    tolerance: Annotated[
        Positive,
        Property(
            N_("Stopping tolerance"),
            N_("The iteration stops when a step changes the result by less than this."),
            when=ITERATIVE,
            documented=True,
        ),
    ] = 1e-5
    max_iterations: Annotated[
        Count,
        Property(
            N_("Maximum number of iterations"),
            N_("The iteration stops after this many steps even if it has not converged."),
            when=ITERATIVE,
            documented=True,
        ),
    ] = 100
    fuzzifier: Annotated[
        Annotated[Real, Field(gt=1), AS_NUMBER] | Auto,
        Property(
            N_("Fuzzifier"),
            N_("The exponent m: near 1 the clusters are crisp. Auto is 2 unless that loses one."),
            when=ITERATIVE,
            documented=True,
        ),
    ] = "auto"
    influence_range: Annotated[
        Auto | Ranges,
        Property(
            N_("Range of influence"),
            N_("The radius of a cluster; a smaller one gives more centres. Auto is normally 50%."),
            when=SUBTRACTIVE,
            allowed=N_("auto, a share of each range such as 50%, a radius > 0, or one per axis"),
            documented=True,
        ),
    ] = "auto"
    squash_factor: Annotated[
        Positive,
        Property(
            N_("Squash factor"),
            N_("How far, in ranges of influence, a centre suppresses other centres."),
            when=SUBTRACTIVE,
            documented=True,
        ),
    ] = 1.25
    accept_ratio: Annotated[
        Annotated[Real, Field(gt=0, le=1), AS_NUMBER],
        Property(
            N_("Accept ratio"),
            N_("A point with more than this share of the first centre's potential is a centre."),
            when=SUBTRACTIVE,
            documented=True,
        ),
    ] = 0.5
    reject_ratio: Annotated[
        Annotated[Real, Field(ge=0), AS_NUMBER],
        Property(
            N_("Reject ratio"),
            N_("The search ends below this share of the first centre's potential."),
            when=SUBTRACTIVE,
            allowed=N_("a number ≥ 0 and below the accept ratio"),
            documented=True,
        ),
    ] = 0.15
    radius: Annotated[
        Positive | Auto,
        Property(
            N_("Neighbourhood radius"),
            N_("Points this close are neighbours. With auto, the k-distance curve sets it."),
            when=DBSCAN,
        ),
    ] = "auto"
    min_points: Annotated[
        Count,
        Property(
            N_("Minimum number of points"),
            N_("A core point has at least this many points within the radius, itself included."),
            when=DBSCAN,
        ),
    ] = 5
    scaling: Annotated[
        str,
        Property(
            N_("Scaling of the axes"),
            N_("Makes axes in different units comparable. Centres stay in data units."),
            stage="method",
            choices={
                "auto": N_("Automatic"),
                "none": N_("No scaling"),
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
            when=ITERATIVE,
            choices={"search": N_("Search for the best"), "random": N_("Random memberships")},
            advanced=True,
        ),
    ] = "search"
    initial_centers: Annotated[
        Centers,
        Property(
            N_("Initial centres"),
            N_("Start from these centres instead, and keep their order on the ports."),
            when=ITERATIVE,
            allowed=N_("one row of coordinates per centre, such as [1 2; 8 5]"),
            advanced=True,
        ),
    ] = None
    seed: Annotated[
        Annotated[int, Field(ge=0), AS_NUMBER],
        Property(
            N_("Random seed"),
            N_("The same data and seed always give the same result."),
            when=ITERATIVE,
            advanced=True,
        ),
    ] = 0
    stop_rule: Annotated[
        str,
        Property(
            N_("Stop rule"),
            N_("What the tolerance applies to. Automatic is J for fuzzy C-means and U otherwise."),
            when=ITERATIVE,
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
            when={"algorithm": ("fcm",)},
            choices={"euclidean": N_("Euclidean"), "manhattan": N_("Manhattan")},
            advanced=True,
        ),
    ] = "euclidean"
    decimal: Annotated[
        str,
        Property(
            N_("Decimal mark"),
            N_("Set it when a value such as 1,234 could be a fraction or a thousand."),
            stage="reading",
            when=FILE,
            choices={"auto": N_("Automatic"), ".": N_("Point (1.5)"), ",": N_("Comma (1,5)")},
            advanced=True,
        ),
    ] = "auto"
    encoding: Annotated[
        Encoding,
        Property(
            N_("Encoding"),
            N_("With auto, UTF-8, UTF-16 and Windows-1251 are recognised."),
            stage="reading",
            when=FILE,
            allowed=N_("auto, or the name of an encoding such as cp866"),
            advanced=True,
        ),
    ] = "auto"
    skip_incomplete: Annotated[
        bool,
        Property(
            N_("Skip incomplete rows"),
            N_("Leave out and count the rows that lack a number in a chosen column."),
            stage="reading",
            when=FILE,
            advanced=True,
        ),
    ] = False

    def model_post_init(self, context: object, /) -> None:
        self.check_agreement()

    def check_agreement(self) -> None:
        if self.reject_ratio >= self.accept_ratio:
            reason = _("must be below the accept ratio (accept_ratio = {accept:g}), not {reject:g}")
            reason = reason.format(accept=self.accept_ratio, reject=self.reject_ratio)
            raise FuzzyBlockError(reason, "reject_ratio")
        given = len(self.initial_centers or ())
        if given and given != self.n_clusters and self.shows("initial_centers"):
            reason = _("their number, {given}, is not the number of clusters, {count}")
            raise FuzzyBlockError(
                reason.format(given=given, count=self.n_clusters), "initial_centers"
            )

    def shows(self, name: str) -> bool:
        return all(getattr(self, key) in values for key, values in PROPERTIES[name].when.items())

    def visible(self) -> list[str]:
        return [name for name in PROPERTIES if self.shows(name)]

    def for_stage(self, stage: Stage) -> dict[str, Any]:
        """The values that one stage of a run uses."""
        names = (name for name, declared in PROPERTIES.items() if declared.stage == stage)
        return {name: getattr(self, name) for name in names if self.shows(name)}


PROPERTIES: dict[str, Property] = {
    name: next(item for item in field.metadata if isinstance(item, Property))
    for name, field in Properties.model_fields.items()
}
