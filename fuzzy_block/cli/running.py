"""What `fuzzy-block run` does."""

import sys
from pathlib import Path

import click

from fuzzy_block.api import cluster_table
from fuzzy_block.block import FuzzyClusteringBlock
from fuzzy_block.cli import report
from fuzzy_block.cli.progress_bar import progress_bar
from fuzzy_block.clustering import Result
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress
from fuzzy_block.data.reading import read_table
from fuzzy_block.data.writing import write_matrix, write_points
from fuzzy_block.properties import refuse_unused


def run(
    file: str | None,
    *,
    as_json: bool = False,
    plot: str | None = None,
    output: str | None = None,
    centers: str | None = None,
    block: str | None = None,
    **options: object,
) -> None:
    given = {name: value for name, value in options.items() if value is not None}
    targets = [target for target in (plot, output, centers) if target is not None]
    if len({Path(target).resolve() for target in targets}) < len(targets):
        raise FuzzyBlockError(_("--plot, --output and --centers each need a file of their own."))
    remarks: list[str] = []
    with progress_bar() as progress:
        if file and file.lower().endswith(".json"):
            results, inputs = _run_schematic(file, given, targets, progress)
        else:
            result, inputs, remarks = _run_block(file, given, progress)
            results = {"": result}
        if (block is not None and block not in results) or (
            targets and not block and len(results) > 1
        ):
            reason = _("name one of the schematic's clustering blocks: {names}")
            raise FuzzyBlockError(reason.format(names=", ".join(map(repr, results))), "--block")
        if block:
            results = {block: results[block]}
        first = next(iter(results.values()))
        if plot is not None:
            from fuzzy_block.plotting.figure import save_figure

            save_figure(first, plot, protect=inputs)
        if output is not None:
            write_points(first, output, protect=inputs, progress=progress)
        if centers is not None:
            write_matrix(first.centers, centers, protect=inputs)
    # With --json, standard output holds the object and nothing else.
    for line in remarks:
        click.echo(line, err=as_json)
    click.echo(report.as_json(results) if as_json else report.as_text(results))
    for line in report.notes(results):
        click.echo(line, err=True)
    for target in targets:
        click.echo(_("Saved {file}").format(file=target), err=as_json)


def _run_block(
    file: str | None, given: dict[str, object], progress: Progress
) -> tuple[Result, list[str | Path], list[str]]:
    """The result, the files that it came from, and what was read."""
    if file is not None:
        if "file_name" in given:
            raise FuzzyBlockError(_("the file is named twice"), "file_name")
        given = {**given, "file_name": file}
    block = FuzzyClusteringBlock(**given)
    properties, name = block.properties, block.properties.file_name
    refuse_unused(properties, given)
    if name == "-":
        table = read_table(sys.stdin.buffer, progress=progress, **properties.for_stage("reading"))
    else:
        table = block.read_points(progress)
    inputs: list[str | Path] = [] if not name else ["/dev/stdin" if name == "-" else name]
    remarks = [report.what_was_read(table)] if name else []
    return cluster_table(table, properties, progress), inputs, remarks


def _run_schematic(
    file: str, given: dict[str, object], targets: list[str], progress: Progress
) -> tuple[dict[str, Result], list[str | Path]]:
    from fuzzy_block.schematic import load, run_schematic
    from fuzzy_block.schematic.running import refuse_shared_file

    for name in given:
        raise FuzzyBlockError(_("a saved schematic runs with the properties saved in it"), name)
    document = load(file)
    for target in targets:
        refuse_shared_file(document.blocks, target)
    return run_schematic(document, progress), [file, *document.protected_files()]
