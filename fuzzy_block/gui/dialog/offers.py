"""What the data file offers to the properties that name one of its columns or sheets."""

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading import find_column
from fuzzy_block.gui.dialog.editors import ChoiceEditor
from fuzzy_block.gui.dialog.field import Field
from fuzzy_block.gui.dialog.preview import FilePreview
from fuzzy_block.plotting.wording import short_name


def offer_choices(field: Field, preview: FilePreview) -> None:
    editor, seen = field.editor, preview.seen
    if not isinstance(editor, ChoiceEditor):
        return
    columns = range(len(seen.names))
    labels: dict[object, str]
    match field.declared.editor:
        case "sheet":
            labels = {"": _("The first with a table"), **{name: name for name in seen.sheets}}
            editor.offer(labels)
            return
        case "time_column":
            labels, offered = {"auto": _("Automatic"), "none": _("No time")}, list(columns)
        case "target":
            labels, offered = {"": _("The last ticked signal")}, list(seen.numeric)
        case _:
            return
    # The user's own spelling of a column stands for it, so that it is listed once.
    current = column_of(editor.entry(), preview)
    for k in offered:
        labels[editor.entry() if k == current else preview.reference(k)] = short_name(seen.names[k])
    editor.offer(labels)


def column_of(value: object, preview: FilePreview) -> int | None:
    """The column, from 0, that a number or a name stands for."""
    if not isinstance(value, int | str) or value in ("", "auto", "none"):
        return None
    try:
        return find_column(value, preview.seen.names)
    except FuzzyBlockError:
        return None


def file_choice(field: Field, preview: FilePreview) -> str:
    """What the reader makes of a property that is left to it."""
    seen = preview.seen
    match field.declared.editor, field.value:
        case "time_column", "auto" if seen.names:
            return ", ".join(seen.names[k] for k in seen.time_columns) or _("none")
        case "sheet", "":
            return seen.sheet
        case "target", "" if preview.ticked:
            return seen.names[preview.ticked[-1]]
    return ""
