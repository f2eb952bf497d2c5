"""The block's properties: declared once, for the dialog, the command line and the schema."""

from fuzzy_block.properties.checking import changed, checked, refuse_unused
from fuzzy_block.properties.declaration import PROPERTIES, Properties, ReportProperties
from fuzzy_block.properties.describing import allowed_values, as_text, properties_schema
from fuzzy_block.properties.fields import Property, PropertySet
from fuzzy_block.properties.inputs import FileProperties

__all__ = [
    "PROPERTIES",
    "FileProperties",
    "Properties",
    "Property",
    "PropertySet",
    "ReportProperties",
    "allowed_values",
    "as_text",
    "changed",
    "checked",
    "properties_schema",
    "refuse_unused",
]
