"""What the windows remember between sessions."""

import os
from collections.abc import Container
from pathlib import Path

from PyQt6.QtCore import QSettings


def settings() -> QSettings:
    """The user's own INI file, or the one that FUZZY_BLOCK_SETTINGS names."""
    ini = QSettings.Format.IniFormat
    if path := os.environ.get("FUZZY_BLOCK_SETTINGS"):
        return QSettings(path, ini)
    return QSettings(ini, QSettings.Scope.UserScope, "fuzzy-block", "fuzzy-block")


def own_folder(name: str) -> Path:
    """A folder beside the settings, which may not exist yet."""
    return Path(settings().fileName()).absolute().with_name(name)


def remembered(key: str, choices: Container[str]) -> str:
    """One of `choices`, or "system" if none of them was stored."""
    value = str(settings().value(key))
    return value if value in choices else "system"
