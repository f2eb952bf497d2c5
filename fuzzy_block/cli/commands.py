"""`fuzzy-block` and `fuzzy-block run`: their options, and how a refusal ends them."""

import io
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from fuzzy_block.cli.running import run
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.example import write_example
from fuzzy_block.gui import app
from fuzzy_block.properties import PROPERTIES, Properties, allowed_values, as_text

EXAMPLE_PLOT = "fuzzy-block-example.png"


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows pipe has no "≥"
    if arguments[:1] == ["run"]:
        command, name, arguments = _run_command(), "fuzzy-block run", arguments[1:]
    elif arguments[:1] == ["example"]:
        command = _command("", [click.Argument(["path"])], write_example)
        name, arguments = "fuzzy-block example", arguments[1:]
    else:
        command, name = _window_command(), "fuzzy-block"
    try:
        return int(command.main(arguments, name, standalone_mode=False) or 0)
    except FuzzyBlockError as error:
        reason = str(error)
    except click.NoSuchOption as error:
        reason = _("There is no option {option}.").format(option=error.option_name) + " "
        if error.possibilities:
            reason += _("Did you mean {option}?").format(option=error.possibilities[0])
        else:
            reason += _("See: fuzzy-block run --help")
    except click.UsageError as error:
        reason = f"{error.format_message()} {_('See: fuzzy-block run --help')}"
    except click.Abort:
        click.echo(_("Interrupted."), err=True)
        return 130
    click.echo(f"fuzzy-block: {reason}", err=True)
    return 2


def _command(summary: str, parameters: list[click.Parameter], action: object) -> click.Command:
    assert callable(action)
    command = click.Command(None, params=parameters, callback=action, help=summary)
    return click.help_option("-h", "--help", help=_("Show this help."))(command)


def _window_command() -> click.Command:
    summary = _(
        "Open the schematic window, with SCHEMATIC or an example on it. With no display, cluster "
        "the example and save its plot.\n\nTo cluster a file, see: fuzzy-block run --help"
    )
    command = _command(summary, [click.Argument(["schematic"], required=False)], _open_window)
    return click.version_option(package_name="fuzzy-block", help=_("Show the version."))(command)


def _open_window(schematic: str | None) -> int:
    if app.has_display():
        return app.main(Path(schematic) if schematic else None)
    if schematic:
        reason = _("There is no display for the window. Use: fuzzy-block run {file}")
        raise FuzzyBlockError(reason.format(file=schematic))
    click.echo(_("There is no display, so here is the built-in example."))
    run(None, plot=EXAMPLE_PLOT)
    return 0


def _run_command() -> click.Command:
    files = {
        "plot": _("Save the scatter diagram as PNG, SVG or PDF."),
        "output": _("Save each point with its line, cluster and memberships as CSV."),
        "centers": _("Save the centres as a plain matrix."),
    }
    parameters: list[click.Parameter] = [
        click.Argument(["file"], required=False),
        click.Option(["--json", "as_json"], is_flag=True, help=_("Print one JSON object.")),
        *(click.Option([f"--{name}"], metavar="FILE", help=text) for name, text in files.items()),
        click.Option(["--block"], metavar="NAME", help=_("Which block of a schematic to report.")),
        *map(_property_option, PROPERTIES),
    ]
    summary = _(
        "Cluster FILE: a text file, a saved schematic (.json), or - for standard input. "
        "Without it, cluster the built-in example."
    )
    return _command(summary, parameters, run)


def _property_option(name: str) -> click.Option:
    declared, default = PROPERTIES[name], Properties.model_fields[name].default
    flag = f"--{name.replace('_', '-')}"
    if isinstance(default, bool):
        return click.Option([flag], is_flag=True, default=None, help=_(declared.help))
    facts = [allowed_values(name)]
    if (default and declared.editor == "text") or default == 0:
        facts.append(_("default: {value}").format(value=as_text(default)))
    if "algorithm" in declared.when:
        facts.append(_("for: {names}").format(names=", ".join(declared.when["algorithm"])))
    return click.Option([flag], metavar="VALUE", help=f"{_(declared.help)} [{'; '.join(facts)}]")
