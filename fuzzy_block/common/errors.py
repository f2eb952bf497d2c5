"""The two ways in which a run ends without a result."""

from collections.abc import Mapping, Sequence

type Fix = Mapping[str, object]  # the changes of properties that would mend a trouble


class FuzzyBlockError(ValueError):
    """A refusal: what is wrong and what to change, in the user's language.

    `reason` is the text alone, for a dialog that shows it beside the field of `property_name`.
    `fixes` are alternatives, the best first, for it to offer as buttons.
    """

    def __init__(
        self, reason: str, property_name: str | None = None, *, fixes: Sequence[Fix] = ()
    ) -> None:
        super().__init__(reason, property_name)
        self.reason = reason
        self.property_name = property_name
        self.fixes = tuple(fixes)

    def __str__(self) -> str:
        return f"{self.property_name}: {self.reason}" if self.property_name else self.reason


class Cancelled(Exception):
    """Raise this from a progress callback to stop the run."""
