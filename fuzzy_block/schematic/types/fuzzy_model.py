"""The Fuzzy model block: rules fitted to a log, and their value on its input."""

from dataclasses import dataclass, fields

from fuzzy_block.cache import file_version
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.data.reading import PointTable, read_table
from fuzzy_block.models.rule_wording import figure, rule_count
from fuzzy_block.properties.rules import RuleProperties
from fuzzy_block.results.rules import RuleResult
from fuzzy_block.schematic.signals import Signal, for_model
from fuzzy_block.schematic.types.base import Block, Job, base_name, register
from fuzzy_block.schematic.types.from_file import LogProperties
lazy from fuzzy_block.rules import fit_rules_to


class FuzzyModelProperties(RuleProperties, LogProperties):
    """The properties of a Fuzzy model block."""


@dataclass(frozen=True, eq=False)
class Rules(RuleResult):
    """The rules beside the log that they were fitted to, and beside the block's input."""

    applied: RuleResult | None = None


@register
class FuzzyModel(Block):
    """A Fuzzy model block."""

    label = N_("Fuzzy model")
    summary = N_("Computes one signal from others by rules")
    inputs = (N_("signals"),)
    outputs = (N_("value"),)
    reported = True
    window = "fuzzy_block.gui.rules:RulesWindow"

    type: str = "fuzzy_model"
    properties: FuzzyModelProperties = FuzzyModelProperties()

    def run(self, job: Job) -> Rules:
        properties, name = self.properties, self.properties.required_file()

        def fit() -> RuleResult:
            options = properties.for_stage("reading")
            table = read_table(name, target=properties.target, progress=job.progress, **options)
            return fit_rules_to(table, properties, job.progress)

        fitted = job.cache.kept("rules", (properties, file_version(name)), fit)
        applied = None
        if given := job.inputs.get("signals"):
            applied = fitted.model.apply(for_model(given, fitted.model), progress=job.progress)
        return Rules(**{f.name: getattr(fitted, f.name) for f in fields(fitted)}, applied=applied)

    def signal(self, result: Rules, port: str) -> PointTable:
        """With nothing on the input, the values for the log that the rules were fitted to."""
        shown = result.applied or result
        return Signal.beside(shown.table, shown.modelled, [f"{result.model.target}_model"], shown)

    def caption(self) -> tuple[str, str]:
        return base_name(self.properties.file_name), ""

    def status(self, result: Rules) -> str:
        model = result.model
        error = _("error in {name}: {value}").format(name=model.target, value=figure(model.error))
        return f"{rule_count(model)} · {error}"

    def messages(self, result: Rules) -> list[Message]:
        applied = result.applied.messages if result.applied else ()
        return [*result.messages, *applied]
