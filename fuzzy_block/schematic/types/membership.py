"""The Membership block: which of a model's regimes each row of its input belongs to."""

from typing import Annotated

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.data.reading import PointTable
from fuzzy_block.models import ClusterModel, load_model
from fuzzy_block.properties import Property, PropertySet
from fuzzy_block.properties.values import FileName
from fuzzy_block.results import Result
from fuzzy_block.schematic.signals import Memberships, Novelty, Regimes, for_model
from fuzzy_block.schematic.types.base import Block, Job, Unready, base_name, register
lazy from fuzzy_block.plotting.wording import counts


class MembershipProperties(PropertySet):
    """The properties of a Membership block."""

    model_file: Annotated[
        FileName,
        Property(
            N_("Model file"),
            N_("A saved clustering model. Leave it empty to use the linked clustering block."),
            stage="input",
            allowed=N_("a path"),
            editor="model_file",
        ),
    ] = ""


@register
class Membership(Block):
    """A Membership block."""

    label = N_("Membership")
    summary = N_("Finds known regimes in another log")
    inputs = (N_("signals"),)
    outputs = (N_("regime"), N_("memberships"), N_("novelty"))
    model_property = "model_file"
    reported = True
    window = "fuzzy_block.gui.scatter.window:ScatterWindow"

    type: str = "membership"
    properties: MembershipProperties = MembershipProperties()

    def run(self, job: Job) -> Result:
        if not (job.model or self.properties.model_file):
            raise Unready(_("Drag the diamond to a clustering block, or choose a saved model."))
        model = job.model or load_model(self.properties.model_file)
        if not isinstance(model, ClusterModel):
            raise FuzzyBlockError(_("it holds rules, not clusters"), "model_file")
        if not job.inputs:
            raise Unready(_("Drop a log here, or connect a wire to the input."))
        return model.apply(for_model(job.inputs["signals"], model), progress=job.progress)

    def signal(self, result: Result, port: str) -> PointTable:
        if port == "regime":
            return Regimes.beside(result.table, (result.labels + 1).astype(float), [port], result)
        if port == "novelty":
            return Novelty.beside(result.table, result.novelty, [port], result)
        names = [f"u{number + 1}" for number in range(result.n_clusters)]
        return Memberships.beside(result.table, result.memberships, names, result)

    def caption(self) -> tuple[str, str]:
        return base_name(name) if (name := self.properties.model_file) else "", ""

    def status(self, result: Result) -> str:
        return counts(result)
