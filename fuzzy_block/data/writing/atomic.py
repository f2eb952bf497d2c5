"""Writes that leave either the old file or the whole new one."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _

type PathName = str | os.PathLike[str]


@contextmanager
def atomic_write(path: PathName, *, protect: Iterable[PathName] = ()) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` once it is complete.

    The files in `protect` are the job's inputs, and are never replaced under any of their names.
    """
    target = Path(path)
    try:
        if "\0" in str(target):
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        if any(_same_file(target, other) for other in protect):
            raise _refusal(target, _("It is an input of this run. Choose another name."))
        if target.is_dir():
            raise _refusal(target, _("It is a folder. Give the name of a file."))
        if target.exists() and not target.is_file():
            # A pipe or a device is written to; replacing it would destroy it.
            with target.open("wb") as file:
                yield file
        else:
            with _replacing(Path(os.path.realpath(target))) as file:
                yield file
    except FileNotFoundError:
        raise _refusal(target, _("Its folder does not exist.")) from None
    except PermissionError:
        reason = _("It is read-only, or open in another program.")
        raise _refusal(target, reason) from None
    except OSError as error:
        raise _refusal(target, f"{error.strerror or error}.") from None


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError
    draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # a new file, or a file system without modes
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _same_file(target: Path, other: PathName) -> bool:
    try:
        return target.samefile(other)
    except OSError, ValueError:
        return False


def _refusal(target: Path, reason: str) -> FuzzyBlockError:
    return FuzzyBlockError(_("Cannot write {file}. {reason}").format(file=target, reason=reason))
