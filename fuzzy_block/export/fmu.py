"""A model as an FMU: a zip of its description, its icon, its C and the binaries."""

import io
import uuid
import zipfile

from fuzzy_block.common.progress import Progress
from fuzzy_block.export.binaries import Tools, build_binaries
from fuzzy_block.export.contents import contents_of
from fuzzy_block.export.rendering import TEMPLATES, render
from fuzzy_block.export.source import c_texts
from fuzzy_block.models import Model

_UNIX = 3


def archive(model: Model, stem: str, tools: Tools | None, progress: Progress) -> bytes:
    """The same model and name always give the same bytes. Without `tools`, there is no binary."""
    contents = contents_of(model, stem)
    name = contents["name"]
    source, header = c_texts(contents, f"{name}.h")
    contents["guid"] = f"{{{uuid.uuid5(uuid.NAMESPACE_OID, source + header)}}}"
    sources = {
        f"{name}.c": source,
        f"{name}.h": header,
        f"{name}_fmi.c": render("fmi.c.jinja", contents),
    }
    members = {
        "modelDescription.xml": render("modelDescription.xml.jinja", contents),
        "model.png": (TEMPLATES / f"{model.kind}.png").read_bytes(),
        **{f"sources/{file}": text for file, text in sources.items()},
        **(build_binaries(tools, name, sources, progress) if tools else {}),
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as folder:
        for member, content in members.items():
            entry = zipfile.ZipInfo(member)  # dated 1980
            entry.create_system, entry.external_attr = _UNIX, 0o100644 << 16
            folder.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
