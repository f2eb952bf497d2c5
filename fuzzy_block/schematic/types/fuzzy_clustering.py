"""The Fuzzy clustering block: no input, and the centres on `x` and `y`."""

from fuzzy_block.block import PORTS, port_values
from fuzzy_block.clustering import ALGORITHMS
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.data.reading import PointTable
from fuzzy_block.properties import Properties
from fuzzy_block.results import Result
from fuzzy_block.schematic.types.base import Block, Job, base_name, register
lazy from fuzzy_block.plotting.wording import counts


@register
class Clustering(Block):
    """A Fuzzy clustering block."""

    label = N_("Fuzzy clustering")
    summary = N_("Finds the centres of clusters of points")
    outputs = PORTS
    gives_model = reported = True
    window = "fuzzy_block.gui.scatter.window:ScatterWindow"

    type: str = "fuzzy_clustering"
    properties: Properties = Properties()

    def run(self, job: Job) -> Result:
        return job.cache.result(self.properties, job.progress)

    def signal(self, result: Result, port: str) -> PointTable:
        return PointTable(port_values(result)[port][:, None], (port,))

    def caption(self) -> tuple[str, str]:
        properties = self.properties
        from_file = properties.input_mode == "file"
        source = base_name(properties.file_name) if from_file else _("Typed points")
        return _(ALGORITHMS[properties.algorithm].label), source

    def status(self, result: Result) -> str:
        return counts(result)
