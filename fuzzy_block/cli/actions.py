"""What each command does."""

import sys
from collections.abc import Mapping
from typing import Any

from fuzzy_block.cli.outputs import Outputs, Report, refuse_for_rules, reporting
from fuzzy_block.cli.parsing import is_schematic
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
lazy from fuzzy_block.api import cluster_table
lazy from fuzzy_block.cache import typed_points
lazy from fuzzy_block.cli import json_report, text_report
lazy from fuzzy_block.data.example import write_example
lazy from fuzzy_block.data.reading import PointTable, read_table
lazy from fuzzy_block.data.writing import PathName, check_table_file
lazy from fuzzy_block.models import ClusterModel, load_model
lazy from fuzzy_block.models.rules import RuleModel
lazy from fuzzy_block.properties import FileProperties, Properties, changed, refuse_unused
lazy from fuzzy_block.properties.rules import RuleProperties
lazy from fuzzy_block.results import Result
lazy from fuzzy_block.results.rules import RuleResult
lazy from fuzzy_block.rules import fit_rules_to
lazy from fuzzy_block.schematic import load, run_schematic

_STANDARD_INPUT = "-"


def run(
    file: str | None, block: str | None = None, overwrite: bool = False, **options: Any
) -> None:
    outputs, given = Outputs.split(options)
    if file and is_schematic(file):
        for name in given:
            raise FuzzyBlockError(_("a saved schematic runs with the properties saved in it"), name)
        return _run_schematic(file, block, overwrite, outputs)
    if block is not None:
        raise FuzzyBlockError(_("it is for a saved schematic"), "--block")
    if file is not None:
        if "file_name" in given:
            raise FuzzyBlockError(_("the file is named twice"), "file_name")
        given["file_name"] = file
    properties = changed(Properties(), given)
    refuse_unused(properties, given)
    with reporting(outputs.targets, _inputs(properties), as_json=outputs.as_json) as report:
        from_file = properties.shows("file_name")
        table = _read(properties, outputs, report) if from_file else typed_points(properties)
        if table.times is not None and len(table.names) > 1 and not properties.columns:
            report.remarks.append(_("Without --columns, only the first two signals are used."))
        _deliver({"": cluster_table(table, properties, report.progress)}, outputs, report)
    return None


def apply(model: str, file: str, **options: Any) -> None:
    outputs, given = Outputs.split(options)
    saved, source = load_model(model), _source(file, given)
    with reporting(outputs.targets, [model, *_inputs(source)], as_json=outputs.as_json) as report:
        columns = source.columns or saved.columns
        result: Result | RuleResult
        if isinstance(saved, ClusterModel):
            table = _read(source, outputs, report, columns=columns)
            result = saved.apply(table, progress=report.progress, **given)
        else:
            assert isinstance(saved, RuleModel)
            refuse_for_rules(given)
            target = {"target": saved.target if saved.named else "", "target_optional": True}
            table = _read(source, outputs, report, columns=columns, **target)
            result = saved.apply(table, progress=report.progress)
        _deliver({"": result}, outputs, report)


def rules(file: str, **options: Any) -> None:
    outputs, given = Outputs.split(options)
    given = {"columns": "all"} | given
    source = _source(file, given)
    properties = changed(RuleProperties(), given)
    with reporting(outputs.targets, _inputs(source), as_json=outputs.as_json) as report:
        table = _read(source, outputs, report, target=properties.target)
        _deliver({"": fit_rules_to(table, properties, report.progress)}, outputs, report)


def export(model: str, path: str) -> None:
    saved = load_model(model)
    with reporting([path], [model]) as report:
        report.notes += saved.export(path, progress=report.progress).notes


def example(file: str, day: int, unseen: bool, dialect: str) -> None:
    with reporting([file]):
        write_example(file, day, unseen=unseen, dialect=dialect)


def _run_schematic(file: str, block: str | None, overwrite: bool, outputs: Outputs) -> None:
    document = load(file)
    names = [each.name for each in document.blocks if each.reported]
    if block not in names if block is not None else outputs.targets and len(names) != 1:
        reason = _("name one of the schematic's blocks that have a result: {names}")
        raise FuzzyBlockError(reason.format(names=", ".join(map(repr, names)) or "—"), "--block")
    targets: list[PathName] = [*document.written_files(), *outputs.targets]
    with reporting(targets, document.protected_files(), as_json=outputs.as_json) as report:
        results = run_schematic(document, report.progress, overwrite=overwrite)
        _deliver(results if block is None else {block: results[block]}, outputs, report)


def _source(file: str, given: dict[str, Any]) -> FileProperties:
    """Take the options of reading out of those given."""
    reading = {name: given.pop(name) for name in FileProperties.declared() if name in given}
    return changed(FileProperties(), {"file_name": file, **reading})


def _inputs(source: FileProperties) -> list[str]:
    return ["/dev/stdin" if source.file_name == _STANDARD_INPUT else source.file_name]


def _read(source: FileProperties, outputs: Outputs, report: Report, **changes: Any) -> PointTable:
    if not source.file_name:
        raise FuzzyBlockError(_("choose the file to read"), "file_name")
    file = sys.stdin.buffer if source.file_name == _STANDARD_INPUT else source.file_name
    table = read_table(file, progress=report.progress, **source.for_stage("reading") | changes)
    check_table_file(outputs.output or "", len(table.values))
    report.remarks.append(text_report.what_was_read(table))
    return table


def _deliver(results: Mapping[str, Result | RuleResult], outputs: Outputs, report: Report) -> None:
    """With several results there are no files to write."""
    for result in results.values():
        outputs.write(result, report.progress)
    report.body = json_report.as_json(results) if outputs.as_json else text_report.as_text(results)
    report.notes += text_report.notes(results)
