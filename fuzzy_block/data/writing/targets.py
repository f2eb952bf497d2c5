"""What a name to write to stands for, and why it may not be written."""

import errno
import os
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _

type PathName = str | os.PathLike[str]

STANDARD_OUTPUT = 1


def file_identity(path: PathName) -> str:
    """Equal for two names that are one file on any system, since a job travels between them."""
    return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()


def descriptor_of(path: PathName) -> int | None:
    """The open stream of this process that `path` names, such as 1 for "-" and /dev/stdout."""
    if path == "-":
        return STANDARD_OUTPUT
    target = Path(path)
    if target.name.isdecimal() and _same_file(target.parent, "/dev/fd"):
        return int(target.name)
    for descriptor in (STANDARD_OUTPUT, 2):
        with suppress(OSError, ValueError):
            status = os.fstat(descriptor)
            # Windows gives every console and pipe the number 0.
            if status.st_ino and os.path.samestat(status, target.stat()):
                return descriptor
    return None


def is_stream(path: PathName) -> bool:
    """A stream, pipe or device is written to; replacing it would destroy it."""
    return descriptor_of(path) is not None or (Path(path).exists() and not Path(path).is_file())


def check_target(path: PathName, protect: Iterable[PathName]) -> None:
    target = Path(path)
    with refusing(path):
        if "\0" in str(target):
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        if target.is_file() and any(_same_file(target, other) for other in protect):
            raise refusal(path, _("It is an input of this run. Choose another name."))
        if target.is_dir():
            raise refusal(path, _("It is a folder. Give the name of a file."))
        if is_stream(path):
            return
        folder = Path(os.path.realpath(target)).parent
        folder.stat()
        if not os.access(folder, os.W_OK | os.X_OK):
            raise refusal(path, _("Its folder may not be written to."))
        if target.exists():
            target.open("r+b").close()  # unlike os.access, this sees that Excel holds it


@contextmanager
def refusing(path: PathName) -> Iterator[None]:
    """Put a failure of the system into words."""
    try:
        yield
    except FileNotFoundError:
        raise refusal(path, _("Its folder does not exist.")) from None
    except PermissionError:
        raise refusal(path, _("It is read-only, or open in another program.")) from None
    except OSError as error:
        full = error.errno == errno.ENOSPC
        reason = _("The disk is full.") if full else f"{error.strerror or error}."
        raise refusal(path, reason) from error


def refusal(path: PathName, reason: str) -> FuzzyBlockError:
    return FuzzyBlockError(_("Cannot write {file}. {reason}").format(file=path, reason=reason))


def _same_file(target: Path, other: PathName) -> bool:
    try:
        return target.samefile(other)
    except OSError, ValueError:
        return False
