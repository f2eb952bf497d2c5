"""The stated limits, past which input is refused at once."""

lazy import psutil

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _

MAX_FILE_BYTES = 2 * 1024**3
MAX_COLUMNS = 1000
MAX_CLUSTERS = 2000
MAX_MAGNITUDE = 1e150  # squared distances must stay finite

_ALWAYS_FITS = 2**27


def require_memory(size: float, advice: str) -> None:
    """Refuse a job of `size` bytes that would swap or be killed; `advice` says what to change."""
    if size <= _ALWAYS_FITS:
        return
    free = psutil.virtual_memory().available
    if size > free:
        shortage = _("This needs about {needed:.1f} GB of memory, but {free:.1f} GB is free.")
        raise FuzzyBlockError(f"{shortage.format(needed=size / 1e9, free=free / 1e9)} {advice}")
