"""The properties that say where the points come from, and how a file is read."""

from typing import Annotated

from fuzzy_block.common.i18n import N_
from fuzzy_block.properties.example import EXAMPLE_X, EXAMPLE_Y
from fuzzy_block.properties.fields import Property, PropertySet, Rule
from fuzzy_block.properties.values import (
    Auto,
    AutoOrNone,
    Codes,
    Column,
    Columns,
    Coordinates,
    Count,
    Encoding,
    FileName,
    Name,
)

ARRAYS: Rule = {"input_mode": ("arrays",)}
FILE: Rule = {"input_mode": ("file",)}


class ArrayProperties(PropertySet):
    """Points that are typed in, and the switch between them and a file."""

    input_mode: Annotated[
        str,
        Property(
            N_("Input data source"),
            N_("Type the coordinates of the points, or read them from a file."),
            stage="input",
            choices={"arrays": N_("Coordinate arrays"), "file": N_("Text file")},
            documented=True,
        ),
    ] = "arrays"
    x_data: Annotated[
        Coordinates,
        Property(
            N_("X coordinates"),
            N_("The abscissas of the points, typed or pasted from a spreadsheet."),
            stage="input",
            when=ARRAYS,
            allowed=N_("a list of numbers"),
            editor="numbers",
            documented=True,
        ),
    ] = EXAMPLE_X
    y_data: Annotated[
        Coordinates,
        Property(
            N_("Y coordinates"),
            N_("The ordinates of the points, as many as the abscissas."),
            stage="input",
            when=ARRAYS,
            allowed=N_("a list of numbers"),
            editor="numbers",
            documented=True,
        ),
    ] = EXAMPLE_Y


class FileProperties(PropertySet):
    """A table in a file. Any block that reads one inherits these."""

    file_name: Annotated[
        FileName,
        Property(
            N_("Data file"),
            N_("A text file or a workbook with one point in each row."),
            stage="input",
            when=FILE,
            allowed=N_("a path"),
            editor="file",
            documented=True,
        ),
    ] = ""
    columns: Annotated[
        Columns,
        Property(
            N_("Columns"),
            N_("The signals to use. If empty, the first two columns that hold numbers."),
            stage="reading",
            when=FILE,
            allowed=N_("column numbers (from 1), ranges such as 2-9, header names, or all"),
            editor="columns",
        ),
    ] = None
    time_column: Annotated[
        AutoOrNone | Column,
        Property(
            N_("Time column"),
            N_("Auto takes dates or clock times, or else a rising first column that is left out."),
            stage="reading",
            when=FILE,
            allowed=N_("auto, none, a column number or a header name"),
            editor="time_column",
        ),
    ] = "auto"
    sheet: Annotated[
        Name,
        Property(
            N_("Sheet"),
            N_("The sheet of a workbook. If empty, the first that has a table."),
            stage="reading",
            when=FILE,
            allowed=N_("a name, or a number from 1"),
            editor="sheet",
            advanced=True,
        ),
    ] = ""
    header_line: Annotated[
        AutoOrNone | Count,
        Property(
            N_("Header line"),
            N_("The line that names the columns. The table begins under it."),
            stage="reading",
            when=FILE,
            allowed=N_("auto, none, or a line number"),
            advanced=True,
        ),
    ] = "auto"
    last_line: Annotated[
        Auto | Count,
        Property(
            N_("Last line"),
            N_("The line at which the table ends, if totals or another table follow."),
            stage="reading",
            when=FILE,
            allowed=N_("auto, or a line number"),
            advanced=True,
        ),
    ] = "auto"
    missing_values: Annotated[
        AutoOrNone | Codes,
        Property(
            N_("Codes of missing values"),
            N_("Numbers that stand for no reading. Auto finds the usual ones, such as -9999."),
            stage="reading",
            when=FILE,
            allowed=N_("auto, none, or a list of numbers"),
            advanced=True,
        ),
    ] = "auto"
    decimal: Annotated[
        str,
        Property(
            N_("Decimal mark"),
            N_("Set it when a value such as 1,234 could be a fraction or a thousand."),
            stage="reading",
            when=FILE,
            choices={"auto": N_("Automatic"), ".": N_("Point (1.5)"), ",": N_("Comma (1,5)")},
            advanced=True,
        ),
    ] = "auto"
    encoding: Annotated[
        Encoding,
        Property(
            N_("Encoding"),
            N_("With auto, UTF-8, UTF-16 and Windows-1251 are recognised."),
            stage="reading",
            when=FILE,
            allowed=N_("auto, or the name of an encoding such as cp866"),
            advanced=True,
        ),
    ] = "auto"
    skip_incomplete: Annotated[
        bool,
        Property(
            N_("Skip incomplete rows"),
            N_("Leave out and count the rows that lack a number in a chosen column."),
            stage="reading",
            when=FILE,
            advanced=True,
        ),
    ] = False
