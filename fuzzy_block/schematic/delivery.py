"""The files that a run writes. A schematic may come from anyone, so it cannot name just any."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.writing import all_or_none, check_targets, file_identity
from fuzzy_block.schematic.document import Document
from fuzzy_block.schematic.types import Block


class Delivery:
    """Before the blocks have `results`, it checks what does not depend on them."""

    def __init__(self, document: Document, results: Mapping[int, Any]) -> None:
        self.document, self.results = document, results
        self.files = [(block, name) for block in document.blocks for name in block.files_written()]

    def doubts(self) -> dict[Path, str]:
        """By their real names, the files that need the user's consent, and why.

        Those that cannot be written with it either are refused.
        """
        protected, home = self.document.protected_files(), self.document.path
        writers: dict[str, Block] = {}
        doubts = {}
        for block, name in self.files:
            with blaming(block):
                check_targets([name], protect=protected)
                if (other := writers.setdefault(file_identity(name), block)) is not block:
                    reason = _("“{name}” writes to the same file.")
                    raise FuzzyBlockError(reason.format(name=other.name))
            file = Path(os.path.realpath(name))
            if not (home and file.is_relative_to(home.parent)):
                if os.path.lexists(file):
                    reason = _("{file} is outside the schematic's folder, and would be replaced.")
                else:
                    reason = _("{file} is outside the schematic's folder.")
            elif block.id in self.results and not block.could_have_written(self.results[block.id]):
                reason = _("{file} is no earlier output of this block, and would be replaced.")
            else:
                continue
            doubts[file] = reason.format(file=file)
        return doubts

    def check(self, *, overwrite: bool = False) -> None:
        if (doubts := self.doubts()) and not overwrite:
            advice = _(
                "Nothing was written. To allow it, give --overwrite (Python: overwrite=True)."
            )
            raise FuzzyBlockError(" ".join([*doubts.values(), advice]))

    def write(self, progress: Progress = no_progress, *, overwrite: bool = False) -> dict[int, str]:
        """Write all or none. Return what each block says that it wrote."""
        self.check(overwrite=overwrite)
        reports = {}
        with all_or_none(protect=self.document.protected_files()):
            for key, block in {block.id: block for block, _name in self.files}.items():
                with blaming(block):
                    reports[key] = block.write(self.results[key], progress)
        return reports


@contextmanager
def blaming(block: Block) -> Iterator[None]:
    try:
        yield
    except FuzzyBlockError as error:
        reason = _("Block “{name}”: {reason}")
        raise FuzzyBlockError(reason.format(name=block.name, reason=error)) from None
