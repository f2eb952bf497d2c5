"""A model as C source, an FMU or a .fis: forms that run without Python."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.writing import PathName, all_or_none, atomic_write, check_targets
from fuzzy_block.export import binaries, fis, fmu, source
from fuzzy_block.export.contents import has_formula
from fuzzy_block.models import Model, RuleModel

FORMATS = frozendict(
    {
        ".c": N_("C source"),
        ".fmu": N_("FMU for simulators (FMI 2.0)"),
        ".fis": N_("Fuzzy system for MATLAB and Octave"),
    }
)


class Exported(NamedTuple):
    files: list[Path]
    notes: list[str]


def formats_of(model: Model) -> list[str]:
    """The suffixes that `export_model` takes for this model."""
    if not has_formula(model):
        return []
    return [suffix for suffix in FORMATS if suffix != ".fis" or isinstance(model, RuleModel)]


def export_model(
    model: Model,
    path: PathName,
    *,
    progress: Progress = no_progress,
    protect: Iterable[PathName] = (),
) -> Exported:
    """Write the files that the suffix asks for, all or none. Those in `protect` are kept."""
    path, protect, notes = Path(path), list(protect), []
    suffix = path.suffix.lower()
    _refuse_other_format(model, path, suffix)
    check_targets([path], protect=protect)
    if suffix == ".c":
        files = source.c_files(model, path)
    elif isinstance(model, RuleModel) and suffix == ".fis":
        files = {path: fis.fis_text(model, path.stem)}
    else:
        tools = binaries.find_tools()
        files = {path: fmu.archive(model, path.stem, tools, progress)}
        if tools is None:
            notes.append(
                _(
                    "The FMU holds sources only, which the simulator has to compile. For binaries, "
                    'install the extra fmu: pip install ".[fmu]" in the folder of fuzzy-block.'
                )
            )
    with all_or_none(protect=protect):
        for name, content in files.items():
            with atomic_write(name) as file:
                file.write(content)
    return Exported(list(files), notes)


def _refuse_other_format(model: Model, path: Path, suffix: str) -> None:
    if suffix not in FORMATS:
        reason = _("{file}: the name of an exported model must end in .c, .fmu or .fis.")
        raise FuzzyBlockError(reason.format(file=path))
    if not has_formula(model):
        raise FuzzyBlockError(
            _(
                "This model cannot be exported: DBSCAN and add-on algorithms have no formula "
                "for it. Use fcm, gustafson_kessel, gath_geva or subtractive."
            )
        )
    if suffix not in formats_of(model):
        raise FuzzyBlockError(_("A .fis file holds only rules. Export clusters as .c or .fmu."))
