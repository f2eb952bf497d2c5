"""The Display block: the values on its wires."""

from fuzzy_block.common.i18n import N_, _
from fuzzy_block.schematic.signals import Column, columns_of
from fuzzy_block.schematic.types.base import NUMBERED, Block, Job, register


@register
class Display(Block):
    """A Display block."""

    label = N_("Display")
    summary = N_("Shows the values on its wires")
    inputs = NUMBERED
    window = "fuzzy_block.gui.values:ValuesWindow"

    type: str = "display"

    def run(self, job: Job) -> list[Column]:
        return columns_of(job.inputs.values())

    def caption(self) -> tuple[str, str]:
        return _("No values"), ""

    def shown(self, result: list[Column]) -> list[Column]:
        return result
