"""What a command leaves behind: its files, all or none, and its report."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from typing import Any, Self

import click

from fuzzy_block.cli.parsing import with_options
from fuzzy_block.cli.progress_bar import progress_bar
from fuzzy_block.cli.terminal import say
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress
from fuzzy_block.common.text import printable
from fuzzy_block.data.writing import (
    PathName,
    all_or_none,
    check_json_file,
    check_table_file,
    check_targets,
    write_matrix,
)
from fuzzy_block.data.writing.targets import STANDARD_OUTPUT, descriptor_of
from fuzzy_block.plotting.formats import figure_format
lazy from fuzzy_block.data.reading import find_columns
lazy from fuzzy_block.plotting.figure import save_figure
lazy from fuzzy_block.plotting.rules_figure import save_rules_figure
lazy from fuzzy_block.plotting.scene import View
lazy from fuzzy_block.properties import checked
lazy from fuzzy_block.results import Result
lazy from fuzzy_block.results.rules import RuleResult
lazy from fuzzy_block.results.tables import write_episodes, write_modelled, write_points


@dataclass
class Report:
    """Filled by a command, and printed when its files are ready."""

    progress: Progress
    remarks: list[str] = field(default_factory=list)  # such as what was read
    body: str = ""
    notes: list[str] = field(default_factory=list)


@contextmanager
def reporting(
    targets: Iterable[PathName], inputs: Iterable[PathName] = (), *, as_json: bool = False
) -> Iterator[Report]:
    """Standard output that holds JSON or one of the `targets` holds nothing else."""
    targets, inputs = list(targets), list(inputs)
    check_targets(targets, protect=inputs)
    is_taken = any(descriptor_of(target) == STANDARD_OUTPUT for target in targets)
    if is_taken and as_json:
        raise FuzzyBlockError(_("standard output is taken by another option"), "--json")
    aside = as_json or is_taken

    def show() -> None:
        for remark in report.remarks:
            say(remark, aside=aside)
        if report.body:
            say(report.body, aside=is_taken)
        for note in report.notes:
            text = with_options(printable(note), click.get_current_context())
            say(_("Note: {text}").format(text=text), aside=True)

    with all_or_none(protect=inputs, last_step=show) as written, progress_bar() as progress:
        yield (report := Report(progress))
    for name in written:
        if descriptor_of(name) is None:
            say(_("Saved {file}").format(file=name), aside=aside)


@dataclass(frozen=True)
class Outputs:
    """The options that say what to make of a result."""

    as_json: bool = False
    plot: str | None = None
    output: str | None = None
    episodes: str | None = None
    centers: str | None = None
    save_model: str | None = None
    axes: str | None = None
    dialect: str = "plain"

    @classmethod
    def split(cls, options: dict[str, Any]) -> tuple[Self, dict[str, Any]]:
        """These options, and the others that were given."""
        given = {name: value for name, value in options.items() if value is not None}
        own = {item.name: given.pop(item.name) for item in fields(cls) if item.name in given}
        return cls(**own), given

    def __post_init__(self) -> None:
        if self.plot is not None:
            figure_format(self.plot)
        elif self.axes is not None:
            raise FuzzyBlockError(_("it is for the figure, so give --plot too"), "--axes")
        for name in (self.output, self.episodes, self.centers):
            check_table_file(name or "")
        check_json_file(self.save_model or "")

    @property
    def targets(self) -> list[str]:
        names = (self.plot, self.output, self.episodes, self.centers, self.save_model)
        return [name for name in names if name is not None]

    def write(self, result: Result | RuleResult, progress: Progress) -> None:
        if isinstance(result, Result):
            self._write_clusters(result, progress)
        else:
            self._write_rules(result, progress)
        if self.save_model:
            result.model.save(self.save_model)

    def _write_clusters(self, result: Result, progress: Progress) -> None:
        if self.plot:
            view = View(None if self.axes is None else axes_named(self.axes, result.names))
            progress(_("Drawing"), 0.0)
            save_figure(result, self.plot, view=view)
        if self.output:
            write_points(result, self.output, dialect=self.dialect, progress=progress)
        if self.episodes:
            write_episodes(result, self.episodes, dialect=self.dialect)
        if self.centers:
            write_matrix(result.centers, self.centers, dialect=self.dialect)

    def _write_rules(self, result: RuleResult, progress: Progress) -> None:
        refuse_for_rules(n for n in ("episodes", "centers", "axes") if getattr(self, n) is not None)
        if self.plot:
            save_rules_figure(result, self.plot)
        if self.output:
            write_modelled(result, self.output, dialect=self.dialect, progress=progress)


def refuse_for_rules(options: Iterable[str]) -> None:
    for name in options:
        raise FuzzyBlockError(_("it is for clusters, and this model is of rules"), name)


def axes_named(text: str, names: tuple[str, ...]) -> tuple[int, int]:
    """Two of the clustered columns, spelled as for `columns`."""
    try:
        items: Any = checked("columns", text) or ()
        axes = [axis for item in items for axis in find_columns(item, names)]
    except FuzzyBlockError:
        axes = []
    if len(axes) != 2 or axes[0] == axes[1]:
        listed = "; ".join(f"{place} {name}" for place, name in enumerate(names, 1))
        reason = _("give two of these, by name or by number: {names}").format(names=listed)
        raise FuzzyBlockError(reason, "--axes")
    return axes[0], axes[1]
