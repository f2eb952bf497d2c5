"""What a block has to say on its card."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.runner import RunningBlock
from fuzzy_block.gui.widgets.wording import explain
from fuzzy_block.schematic.signals import Column
from fuzzy_block.schematic.types import Unready

type Tone = Literal["text", "quiet", "busy", "success", "warning", "error"]


@dataclass
class Face:
    heading: str = ""
    detail: str = ""
    columns: Sequence[Column] = ()  # they replace the heading and the detail
    states: list[tuple[Tone, str]] = field(default_factory=list)
    progress: float | None = None


def face_of(block: RunningBlock) -> Face:
    face = Face(*block.entry.caption())
    if block.running:
        stage, face.progress = block.progress
        if awaited := [source.title for source in block.sources if source.running]:
            face.states.append(("quiet", _("Waiting for “{name}”…").format(name=awaited[0])))
        else:
            face.states.append(
                ("busy", f"{stage}: {face.progress:.0%}" if stage else _("Running…"))
            )
    elif block.error:
        tone: Tone = "quiet" if isinstance(block.error, Unready) else "error"
        face.states.append((tone, explain(block.error, block.properties)))
    elif block.result is None:
        face.states.append(("quiet", _("Cancelled. Press Run to start again.")))
    else:
        face.columns = block.entry.shown(block.result)
        if status := block.written or block.entry.status(block.result):
            face.states.append(("success", status))
        elif block.entry.files_written():
            face.states.append(("quiet", _("Press Run to write the file")))
        elif block.entry.inputs and not block.sources:
            face.states.append(("quiet", _("Connect a wire to an input.")))
        face.states += [("warning", explain(note, block.properties)) for note in block.messages]
    return face


def tooltip(block: RunningBlock) -> str:
    """In full, what the card may have had to shorten."""
    files = [*block.entry.files_read(), *block.entry.files_written()]
    return "\n".join([block.title, *files, *(text for _tone, text in face_of(block).states)])
