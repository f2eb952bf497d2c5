"""The From file block: a log's signals, with their time, on a wire."""

from fuzzy_block.common.i18n import N_, _
from fuzzy_block.data.reading import PointTable
from fuzzy_block.properties import FileProperties
from fuzzy_block.properties.values import Columns
from fuzzy_block.schematic.signals import size_of
from fuzzy_block.schematic.types.base import Block, Job, Unready, base_name, register


class LogProperties(FileProperties):
    """The properties of a block that reads a whole log."""

    columns: Columns = FileProperties.lend(
        "columns", default=("all",), help=N_("The signals to read from the file.")
    )

    def required_file(self) -> str:
        if not self.file_name:
            raise Unready(_("Drop a log here, or right-click."))
        return self.file_name


@register
class FromFile(Block):
    """A From file block."""

    label = N_("From file")
    summary = N_("Puts the signals of a log on a wire")
    outputs = (N_("signals"),)

    type: str = "from_file"
    properties: LogProperties = LogProperties()

    def run(self, job: Job) -> PointTable:
        self.properties.required_file()
        return job.cache.table(self.properties, job.progress)

    def signal(self, result: PointTable, port: str) -> PointTable:
        return result

    def caption(self) -> tuple[str, str]:
        return base_name(self.properties.file_name), ""

    def status(self, result: PointTable) -> str:
        return size_of([result])
