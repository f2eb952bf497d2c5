"""The settings of a fit of fuzzy rules."""

from typing import Annotated

from pydantic import Field

from fuzzy_block.common.i18n import N_
from fuzzy_block.properties.fields import Property, PropertySet
from fuzzy_block.properties.values import AS_NUMBER, Auto, ClusterCount, Column, Ranges, Real


class RuleProperties(PropertySet):
    """The properties of a Takagi-Sugeno model that is fitted to a table."""

    target: Annotated[
        Column,
        Property(
            N_("Target"),
            N_("The signal that the rules compute from the others. If empty, the last one."),
            stage="method",
            allowed=N_("a column number or a header name"),
            editor="target",
        ),
    ] = ""
    max_rules: Annotated[
        ClusterCount | Auto,
        Property(
            N_("Largest number of rules"),
            N_("With auto, rules are added while they clearly lower the error."),
        ),
    ] = "auto"
    influence_range: Annotated[
        Auto | Ranges,
        Property(
            N_("Range of influence"),
            N_("The reach of a rule; a smaller one gives more rules. Auto cross-validates it."),
            allowed=N_("auto, a share of each range such as 50%, a radius > 0, or one per axis"),
        ),
    ] = "auto"
    ridge: Annotated[
        Annotated[Real, Field(ge=0), AS_NUMBER] | Auto,
        Property(
            N_("Ridge"),
            N_("How strongly the rules are drawn to one straight line. 0 is plain least squares."),
            advanced=True,
        ),
    ] = "auto"
