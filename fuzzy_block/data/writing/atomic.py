"""Writes that leave either all the old files or all the new ones."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO
lazy import shutil
lazy import tempfile

from fuzzy_block.common.i18n import _
from fuzzy_block.data.writing.targets import (
    PathName,
    check_target,
    descriptor_of,
    file_identity,
    is_stream,
    refusal,
    refusing,
)

_current: ContextVar[_Batch | None] = ContextVar("batch", default=None)


@contextmanager
def all_or_none(
    *, protect: Iterable[PathName] = (), last_step: Callable[[], object] | None = None
) -> Iterator[list[PathName]]:
    """Hold back every `atomic_write` of this thread until the block ends without an error.

    It gives the list of the names written so far. A block inside another is part of the outer one.
    The files in `protect` are the job's inputs, and are never replaced under any of their names.
    `last_step` is called when all is ready; no file is replaced if it fails.
    """
    with _batch(protect) as batch:
        batch.last_steps += [last_step] if last_step else []
        yield batch.names


@contextmanager
def atomic_write(path: PathName, *, protect: Iterable[PathName] = ()) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` once it is complete."""
    with _batch(protect) as batch, batch.draft(path) as file:
        yield file


def check_targets(paths: Iterable[PathName], *, protect: Iterable[PathName] = ()) -> None:
    """Refuse now, before a long job, names that could not all be written after it."""
    inputs = list(protect)
    taken: list[PathName] = []
    for path in paths:
        check_target(path, inputs)
        _refuse_taken(path, taken)
        taken.append(path)


def _refuse_taken(path: PathName, taken: Iterable[PathName]) -> None:
    for other in taken:
        if file_identity(other) == file_identity(path) and not is_stream(path):
            reason = _("Outputs need files of their own, and letter case does not tell them apart.")
            raise refusal(path, reason)


@contextmanager
def _batch(protect: Iterable[PathName]) -> Iterator[_Batch]:
    if batch := _current.get():
        batch.protect += protect
        yield batch
        return
    with ExitStack() as cleanup, _current.set(batch := _Batch(protect, cleanup)):
        yield batch
        batch.commit()


class _Batch:
    def __init__(self, protect: Iterable[PathName], cleanup: ExitStack) -> None:
        self.protect = list(protect)
        self.names: list[PathName] = []
        self.last_steps: list[Callable[[], object]] = []
        self._cleanup = cleanup
        self._files: list[tuple[PathName, Path, Path]] = []  # name, draft and real place
        self._streams: list[tuple[PathName, BinaryIO]] = []

    @contextmanager
    def draft(self, path: PathName) -> Iterator[BinaryIO]:
        check_target(path, self.protect)
        _refuse_taken(path, self.names)
        with refusing(path):
            if is_stream(path):
                spool = self._cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                yield spool
                self._streams.append((path, spool))
            else:
                target = Path(os.path.realpath(path))
                draft = self._scratch_beside(target)
                with draft.open("xb") as file:
                    with suppress(OSError):  # a new file, or a file system without modes
                        shutil.copymode(target, draft)
                    yield file
                    file.flush()
                    os.fsync(file.fileno())
                self._files.append((path, draft, target))
        self.names.append(path)

    def commit(self) -> None:
        # Streams go first, since they cannot be taken back and are the likelier to fail.
        for path, spool in self._streams:
            with refusing(path), suppress(BrokenPipeError):  # its reader has seen enough
                _send(spool, path)
        for step in self.last_steps:
            step()
        with ExitStack() as undo:
            for path, draft, target in self._files:
                with refusing(path):
                    if len(self._files) > 1:
                        self._prepare_undo(target, undo)
                    draft.replace(target)
            undo.pop_all()

    def _prepare_undo(self, target: Path, undo: ExitStack) -> None:
        if not target.exists():
            undo.callback(target.unlink, missing_ok=True)
            return
        old = self._scratch_beside(target)
        try:
            old.hardlink_to(target)
        except OSError:  # a memory stick has no links
            shutil.copy2(target, old)
        undo.callback(old.replace, target)

    def _scratch_beside(self, target: Path) -> Path:
        scratch = target.with_name(f".{os.urandom(6).hex()}.tmp")
        self._cleanup.callback(scratch.unlink, missing_ok=True)
        return scratch


def _send(spool: BinaryIO, path: PathName) -> None:
    descriptor = descriptor_of(path)
    if descriptor is not None and sys.stdout:
        sys.stdout.flush()
    spool.seek(0)
    # Opening /dev/stdout anew would empty the file that the shell appends to.
    with open(path if descriptor is None else os.dup(descriptor), "wb") as stream:  # noqa: PTH123
        shutil.copyfileobj(spool, stream)
