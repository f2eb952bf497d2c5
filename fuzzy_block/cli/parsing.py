"""Click's command, with options in sections and all its words in the user's language."""

from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import click

from fuzzy_block.cli.terminal import say
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _, spell_properties
lazy from fuzzy_block.properties import PropertySet, allowed_values, as_text


class Command(click.Command):
    """`usage` names the arguments, with brackets around those that may be left out."""

    allow_extra_args = True  # to be refused here, in words that the catalogue has

    def __init__(
        self,
        action: Callable[..., int | None],
        usage: str,
        summary: str,
        sections: Mapping[str, Sequence[click.Option]],
        examples: Sequence[str] = (),
        commands: Mapping[str, str] = frozendict(),
    ) -> None:
        arguments = [
            click.Argument([word.strip("[]").lower()], required=not word.startswith("["))
            for word in usage.split()
        ]
        self._help = printing_flag(["-h", "--help"], _("Show this help."), click.Context.get_help)
        options = [option for section in sections.values() for option in section]
        parameters = [*arguments, *options, self._help]
        super().__init__(None, None, action, parameters, summary, add_help_option=False)
        self._usage, self._sections = usage, sections
        self._examples, self._commands = examples, commands

    def run(self, name: str, arguments: list[str]) -> int:
        try:
            context = self.make_context(name, arguments, max_content_width=100)
        except click.exceptions.Exit as done:
            return done.exit_code
        except click.UsageError as error:
            reason = self._in_words(error)
        else:
            if not context.args:
                return self._invoke(context)
            reason = _("{words} is one word too many. Put quotes around a value with spaces.")
            reason = reason.format(words=repr(context.args[0]))
        raise FuzzyBlockError(f"{reason} {_('See: {command} --help').format(command=name)}")

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_usage(ctx.command_path, f"{self._usage} {_('[OPTIONS]')}", _("Usage: "))
        self.format_help_text(ctx, formatter)
        if self._commands:
            with formatter.section(_("Commands")):
                formatter.write_dl(list(self._commands.items()))
        if self._examples:
            with formatter.section(_("Examples")):
                formatter.write("".join(f"  {line}\n" for line in self._examples))
        sections = {**self._sections}
        sections[_("Other options")] = [*sections.get(_("Other options"), ()), self._help]
        for title, options in sections.items():
            if records := [record for o in options if (record := o.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records, col_max=26)

    def _invoke(self, context: click.Context) -> int:
        try:
            return int(self.invoke(context) or 0)
        except FuzzyBlockError as error:
            raise FuzzyBlockError(
                with_options(error.reason, context), error.property_name
            ) from None

    def _in_words(self, error: click.UsageError) -> str:
        options = {flag: o for o in self.params if isinstance(o, click.Option) for flag in o.opts}
        match error:
            case click.NoSuchOption(option_name=flag):
                reason = _("There is no option {option}.").format(option=flag)
                for similar in get_close_matches(flag, options, 1):
                    reason += " " + _("Did you mean {option}?").format(option=similar)
                return reason
            case click.BadOptionUsage(option_name=flag) if options[flag].is_flag:
                return _("{option} takes no value.").format(option=flag)
            case click.BadOptionUsage(option_name=flag):
                return _("{option} needs a value.").format(option=flag)
            case click.MissingParameter(param=click.Parameter() as missing):
                return _("{name} is missing.").format(name=missing.human_readable_name)
            case click.BadParameter(param=click.Parameter() as wrong):
                reason = _("{option} takes: {allowed}.")
                allowed = wrong.make_metavar(click.Context(self))
                return reason.format(option=wrong.opts[0], allowed=allowed)
        return error.format_message()


def with_options(text: str, context: click.Context) -> str:
    """Name the properties in a message by their options, if the command has them."""
    if is_schematic(context.params.get("file")):
        return text
    flags = {option.name: option.opts[0] for option in context.command.params}
    return spell_properties(text, flags.get)


def is_schematic(file: str | None) -> bool:
    return bool(file and file.lower().endswith(".json"))


def printing_flag(
    flags: list[str], help: str, text: Callable[[click.Context], str]
) -> click.Option:
    """An option that prints something in place of running the command."""

    def show(context: click.Context, option: click.Parameter, given: bool) -> None:
        if given:
            say(text(context))
            context.exit()

    return click.Option(
        flags, is_flag=True, is_eager=True, expose_value=False, callback=show, help=help
    )


class PropertyOption(click.Option):
    """Its value stays text, or None, for the property's own declaration to check."""

    def __init__(self, name: str, kind: type[PropertySet], help: str | None = None) -> None:
        self._name, self._kind, self._own_help = name, kind, help
        is_flag = isinstance(kind.default(name), bool)
        settings: dict[str, Any] = {"is_flag": True} if is_flag else {"metavar": _("VALUE")}
        super().__init__([f"--{name.replace('_', '-')}"], default=None, **settings)

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        # Worded only now, since the ranges come from a schema that is slow to build.
        declared, default = self._kind.declared()[self._name], self._kind.default(self._name)
        self.help = self._own_help or _(declared.help)
        if not self.is_flag:
            facts = [allowed_values(self._name, self._kind)]
            if (default and declared.editor != "numbers") or default == 0:
                facts.append(_("default: {value}").format(value=as_text(default)))
            if "algorithm" in declared.when:
                facts.append(_("for: {names}").format(names=", ".join(declared.when["algorithm"])))
            self.help += f" [{'; '.join(facts)}]"
        return super().get_help_record(ctx)
