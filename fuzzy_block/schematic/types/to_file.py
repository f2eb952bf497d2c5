"""The To file block: its inputs as the columns of a text file or a workbook."""

from typing import Annotated

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _, ngettext
from fuzzy_block.common.progress import Progress
from fuzzy_block.data.writing import Table, check_table_file, could_have_written, write_table
from fuzzy_block.properties import Property, PropertySet
from fuzzy_block.properties.values import FileName
from fuzzy_block.schematic.signals import columns_of
from fuzzy_block.schematic.types.base import (
    NUMBERED,
    Block,
    Job,
    Unready,
    base_name,
    register,
)
lazy from fuzzy_block.plotting.wording import whole


class ToFileProperties(PropertySet):
    """The properties of a To file block."""

    file_name: Annotated[
        FileName,
        Property(
            N_("File to write"),
            N_("A text file, or a workbook if the name ends in .xlsx. Run writes it."),
            stage="input",
            allowed=N_("a path"),
            editor="output_file",
        ),
    ] = ""
    dialect: Annotated[
        str,
        Property(
            N_("Text format"),
            N_("Russian Excel expects semicolons and decimal commas."),
            stage="input",
            choices={"plain": N_("Decimal points"), "excel-ru": N_("For Russian Excel")},
        ),
    ] = "plain"


@register
class ToFile(Block):
    """A To file block."""

    label = N_("To file")
    summary = N_("Writes its inputs as a table")
    inputs = NUMBERED

    type: str = "to_file"
    properties: ToFileProperties = ToFileProperties()

    def run(self, job: Job) -> Table:
        if not self.properties.file_name:
            raise Unready(_("Choose the file to write."))
        if not (signals := job.inputs.values()):
            raise Unready(_("Connect a wire to an input."))
        lengths = [len(signal.values) for signal in signals]
        if len(set(lengths)) > 1:
            reason = _("The inputs differ in length ({lengths}), so they make no table.")
            raise FuzzyBlockError(reason.format(lengths=", ".join(map(str, lengths))))
        columns = columns_of(signals)
        check_table_file(self.properties.file_name, lengths[0], len(columns))
        # Centres go out as a bare matrix, which is what a simulator's table block reads.
        headed = any(signal.named or signal.times is not None for signal in signals)
        names = [column.name for column in columns] if headed else []
        return Table(names, [column.values for column in columns])

    def caption(self) -> tuple[str, str]:
        return base_name(self.properties.file_name), ""

    def could_have_written(self, result: Table) -> bool:
        return could_have_written(self.properties.file_name, len(result.columns), result.names)

    def write(self, result: Table, progress: Progress) -> str:
        properties = self.properties
        write_table(properties.file_name, result, dialect=properties.dialect, progress=progress)
        written = ngettext("Wrote {count} row", "Wrote {count} rows", len(result))
        return written.format(count=whole(len(result)))
