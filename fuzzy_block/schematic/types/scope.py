"""The Scope block: its inputs against time."""

from fuzzy_block.common.i18n import N_, _
from fuzzy_block.data.reading import PointTable
from fuzzy_block.schematic.signals import size_of
from fuzzy_block.schematic.types.base import NUMBERED, Block, Job, register


@register
class Scope(Block):
    """A Scope block."""

    label = N_("Scope")
    summary = N_("Plots its inputs against time")
    inputs = NUMBERED
    window = "fuzzy_block.gui.scope:ScopeWindow"

    type: str = "scope"

    def run(self, job: Job) -> tuple[PointTable, ...]:
        return tuple(job.inputs.values())

    def caption(self) -> tuple[str, str]:
        return "", _("Double-click to see the plot")

    def status(self, result: tuple[PointTable, ...]) -> str:
        return size_of(result) if result else ""
