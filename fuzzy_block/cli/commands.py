"""The commands, and the options of each."""

import signal
from collections.abc import Callable, Iterable
from pathlib import Path
lazy from importlib.metadata import version

import click

from fuzzy_block.cli.parsing import Command, PropertyOption, printing_flag
from fuzzy_block.cli.terminal import say
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
lazy from fuzzy_block.cli import actions
lazy from fuzzy_block.data.writing import DIALECTS
lazy from fuzzy_block.gui import app
lazy from fuzzy_block.properties import FileProperties, Properties, PropertySet, ReportProperties
lazy from fuzzy_block.properties.rules import RuleProperties

EXAMPLE_PLOT = "fuzzy-block-example.png"

_FILES = {
    "plot": N_("Save the figure as PNG, SVG or PDF."),
    "output": N_("Save each row with what was found for it, as text or as a workbook (.xlsx)."),
    "episodes": N_("Save when each regime held, as text or as a workbook (.xlsx)."),
    "centers": N_("Save the centres as a plain matrix."),
    "save-model": N_("Save the model as JSON, for apply, export and the simulators."),
}


def dispatch(arguments: list[str]) -> int:
    if arguments and arguments[0] in _COMMANDS:
        name, *rest = arguments
        return _COMMANDS[name][1]().run(f"fuzzy-block {name}", rest)
    return _window().run("fuzzy-block", arguments)


def _window() -> Command:
    summary = _(
        "Open the schematic window, with SCHEMATIC, a log given in its place, or an example. "
        "With no display, cluster the example and save its plot.\n\n"
        "Each command has its own help: fuzzy-block run --help"
    )
    shown = printing_flag(
        ["--version"],
        _("Show the version."),
        lambda context: _("fuzzy-block, version {number}").format(number=version("fuzzy-block")),
    )
    commands = {name: _(purpose) for name, (purpose, _build) in _COMMANDS.items()}
    return Command(
        _open_window, "[SCHEMATIC]", summary, {_("Other options"): [shown]}, (), commands
    )


def _open_window(schematic: str | None) -> int:
    if schematic and not (Path(schematic).suffix or Path(schematic).exists()):
        reason = _("There is no command {name}. There are: {names}.")
        raise FuzzyBlockError(reason.format(name=schematic, names=", ".join(_COMMANDS)))
    if app.has_display():
        # Python's handlers would wait for an event of the window.
        for number in signal.valid_signals():
            if callable(signal.getsignal(number)):
                signal.signal(number, signal.SIG_DFL)
        return app.main(Path(schematic) if schematic else None)
    if schematic:
        reason = _("There is no display for the window. Use: fuzzy-block run {file}")
        raise FuzzyBlockError(reason.format(file=schematic))
    say(_("There is no display, so here is the built-in example."))
    actions.run(None, plot=EXAMPLE_PLOT)
    return 0


def _run() -> Command:
    summary = _(
        "Cluster FILE: a text file, a workbook, or - for standard input. A saved schematic (.json) "
        "is run whole. Without FILE, cluster the built-in example."
    )
    schematic = [
        click.Option(
            ["--block"], metavar=_("NAME"), help=_("Which block of a schematic to report.")
        ),
        _flag("--overwrite", _("Let it write outside its folder, and replace any file.")),
    ]
    sections = {
        _("Reading"): _properties(Properties, "input", "reading"),
        _("Clustering"): _properties(Properties, "method", "algorithm"),
        _("Results"): [*_properties(Properties, "report"), *_results(_FILES), _axes()],
        _("Saved schematics"): schematic,
    }
    examples = [
        "fuzzy-block run pump.csv --columns 2-9 --n-clusters auto --plot regimes.png",
        "fuzzy-block run pump.csv --columns speed,flow --episodes when.xlsx --save-model pump.json",
    ]
    return Command(actions.run, "[FILE]", summary, sections, examples)


def _apply() -> Command:
    summary = _(
        "Apply a saved MODEL to FILE, whose columns are found by name. Rows unlike anything that "
        "the model was fitted to are reported as unknown."
    )
    columns = _("The model's signals in its own order, for a file with no header.")
    sections = {
        _("Reading"): _properties(FileProperties, "reading", columns=columns),
        _("Results"): [*_properties(ReportProperties, "report"), *_results(_FILES), _axes()],
    }
    examples = ["fuzzy-block apply pump.json tomorrow.csv --episodes tomorrow.xlsx"]
    return Command(actions.apply, "MODEL FILE", summary, sections, examples)


def _rules() -> Command:
    summary = _(
        "Fit Takagi-Sugeno rules that compute one column of FILE from others, and report their "
        "cross-validated error."
    )
    columns = _("The inputs of the rules. If empty, all the other columns of numbers.")
    sections = {
        _("Reading"): _properties(FileProperties, "reading", columns=columns),
        _("Rules"): _properties(RuleProperties, "method", "algorithm"),
        _("Results"): _results(["plot", "output", "save-model"]),
    }
    examples = ["fuzzy-block rules pump.csv --columns 2-8 --target flow --save-model flow.json"]
    return Command(actions.rules, "FILE", summary, sections, examples)


def _export() -> Command:
    summary = _(
        "Export a saved MODEL to run without Python. The suffix of PATH decides: .c is C source "
        "with its header, .fmu is an FMI 2.0 unit, .fis is rules for MATLAB and Octave."
    )
    return Command(
        actions.export, "MODEL PATH", summary, {}, ["fuzzy-block export pump.json pump.fmu"]
    )


def _example() -> Command:
    summary = _(
        "Write a generated log of a pump to FILE, as text or as a workbook (.xlsx): a day of "
        "eight signals in three regimes."
    )
    day = click.Option(
        ["--day"],
        type=click.IntRange(0, 9999),
        default=0,
        metavar="0..9999",
        help=_("Which day's log to write; the first is 0."),
    )
    unseen = _flag("--unseen", _("Add a fourth regime, which the other logs lack."))
    examples = ["fuzzy-block example pump.csv", "fuzzy-block example tomorrow.csv --day 1 --unseen"]
    return Command(
        actions.example, "FILE", summary, {_("The log"): [day, unseen, _dialect()]}, examples
    )


def _properties(kind: type[PropertySet], *stages: str, **helps: str) -> list[click.Option]:
    names = [name for name, declared in kind.declared().items() if declared.stage in stages]
    return [PropertyOption(name, kind, helps.get(name)) for name in names]


def _results(files: Iterable[str]) -> list[click.Option]:
    return [
        click.Option(["--json", "as_json"], is_flag=True, help=_("Print one JSON object.")),
        *(click.Option([f"--{name}"], metavar="FILE", help=_(_FILES[name])) for name in files),
        _dialect(),
    ]


def _axes() -> click.Option:
    text = _(
        "The two signals of the scatter, by name or by place among those clustered. "
        "Without it, the two that separate the clusters best."
    )
    return click.Option(["--axes"], metavar="X,Y", help=text)


def _dialect() -> click.Option:
    text = _("excel-ru writes text with semicolons and decimal commas, for Russian Excel.")
    return click.Option(
        ["--dialect"], type=click.Choice(list(DIALECTS)), default="plain", help=text
    )


def _flag(name: str, text: str) -> click.Option:
    return click.Option([name], is_flag=True, help=text)


_COMMANDS: dict[str, tuple[str, Callable[[], Command]]] = {
    "run": (N_("Find the regimes of a log, or run a saved schematic."), _run),
    "apply": (N_("Apply a saved model to another log."), _apply),
    "rules": (N_("Fit fuzzy rules that compute one signal from others."), _rules),
    "export": (N_("Turn a saved model into C, an FMU or a .fis file."), _export),
    "example": (N_("Write a generated log to try all this on."), _example),
}
