"""Schematics in few words."""

from fuzzy_block.schematic import Document


def diagram(blocks, *wires):
    """`blocks` maps names to (type, properties); a wire is "source.output target.input"."""
    ids = {name: number for number, name in enumerate(blocks, 1)}
    entries = [
        {"id": ids[name], "name": name, "position": (0, 0), "type": kind, "properties": properties}
        for name, (kind, properties) in blocks.items()
    ]
    ends = ([end.split(".") for end in wire.split()] for wire in wires)
    joined = [
        {"source": ids[source], "output": output, "target": ids[target], "input": to}
        for (source, output), (target, to) in ends
    ]
    return Document.model_validate({"blocks": entries, "wires": joined})
