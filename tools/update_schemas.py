"""Write the JSON Schemas in schemas/ from the declarations in the source."""

import json
from pathlib import Path

from fuzzy_block.models.storage import model_schema
from fuzzy_block.properties import properties_schema
from fuzzy_block.schematic import schematic_schema

FOLDER = Path(__file__).parent.parent / "schemas"
SCHEMAS = {
    "model.schema.json": model_schema,
    "properties.schema.json": properties_schema,
    "schematic.schema.json": schematic_schema,
}


def main() -> None:
    for name, schema in SCHEMAS.items():
        text = json.dumps(schema(), indent=2, ensure_ascii=False) + "\n"
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
