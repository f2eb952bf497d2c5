import ctypes
import os
import subprocess
import sys

import pytest
from PyQt6.QtCore import QLocale, Qt
from PyQt6.QtGui import QStyleHints
from PyQt6.QtWidgets import QApplication, QCheckBox, QDialogButtonBox

from fuzzy_block import FuzzyBlockError
from fuzzy_block.common import i18n
from fuzzy_block.gui import theme
from fuzzy_block.gui.app import has_display
from fuzzy_block.gui.icons import block_svg
from fuzzy_block.gui.language import set_language
from fuzzy_block.gui.libraries import why_qt_failed
from fuzzy_block.gui.settings import remembered
from fuzzy_block.gui.window import SchematicWindow
from fuzzy_block.schematic.types import BLOCK_TYPES

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks these")


def python(script, **environment):
    command = [sys.executable, "-c", script]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, encoding="utf-8"
    )


def test_the_language_changes_at_once_and_is_remembered(user, qtbot):
    user.window.menus.actions["language:ru"].trigger()
    qtbot.waitUntil(lambda: user.names() == ["Нечеткая кластеризация", "Дисплей"])
    assert user.window.menuBar().actions()[0].text() == "&Файл"
    assert user.window.block_palette.blocks.item(6).text() == "В файл"
    assert user.state("Нечеткая кластеризация")[1] == "3 кластера · 36 точек"
    assert not user.window.isWindowModified()
    standard = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    assert standard.buttons()[0].text() == "Отмена"
    assert remembered("language", i18n.LANGUAGES) == "ru"


def test_a_change_of_language_rewords_errors_but_not_the_users_names(user, qtbot):
    user.window.editor.configure(1, {"input_mode": "file"})
    user.wait()
    set_language("ru")
    qtbot.waitUntil(lambda: user.state("Fuzzy clustering")[1].startswith("Имя файла"))
    user.wait()
    assert "choose" not in user.state("Fuzzy clustering")[1]


@pytest.mark.parametrize(("system", "expected"), [("ru_RU", "ru"), ("de_DE", "en")])
def test_the_language_follows_the_system(monkeypatch, system, expected):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(system))
    set_language("system")
    assert i18n.language() == expected


def test_the_theme_changes_at_once_and_is_remembered(user):
    def lightness():
        QApplication.processEvents()
        picture = user.window.grab().toImage()
        right, bottom = picture.width() - 3, picture.height() - 3
        spots = [(right, 3), (right, 40), (3, bottom // 2), (right, bottom // 2), (right, bottom)]
        return [picture.pixelColor(*spot).lightness() for spot in spots]

    assert min(lightness()) > 180
    box = QCheckBox(user.window)
    user.window.menus.actions["theme:dark"].trigger()
    assert max(lightness()) < 80
    assert box.palette().windowText().color().lightness() > 180
    assert remembered("theme", theme.THEMES) == "dark"


def test_the_theme_follows_the_system(monkeypatch):
    theme.set_theme("system")
    monkeypatch.setattr(QStyleHints, "colorScheme", lambda hints: Qt.ColorScheme.Dark)
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert theme.is_dark()


def test_a_dark_menu_has_a_border_lighter_than_itself(user):
    theme.set_theme("dark")
    menu = user.window.menus.context_menu(on_selection=False)
    picture = menu.grab().toImage()
    edge, inside = (picture.pixelColor(x, picture.height() // 3).lightness() for x in (0, 3))
    assert edge > inside + 40


def test_the_window_fits_a_small_screen_at_twice_the_scale():
    script = (
        "from fuzzy_block.gui.app import application; app = application();"
        "from fuzzy_block.gui.window import SchematicWindow; w = SchematicWindow(); w.show();"
        "print(w.screen().availableGeometry().contains(w.rect()), w.screen().size().width())"
    )
    assert python(script, QT_SCALE_FACTOR="2").stdout.split() == ["True", "400"]


def test_f1_opens_the_reference_in_the_current_language(user, qtbot):
    user.press("F1")
    assert user.window.help.isVisible()
    assert "fuzzifier" in user.window.help.toPlainText()
    set_language("ru")
    qtbot.waitUntil(lambda: "Экспоненциальный вес" in user.window.help.toPlainText())


def test_every_block_has_both_icons():
    versions = ("palette", "schematic")
    assert all(block_svg(kind, version).isValid() for kind in BLOCK_TYPES for version in versions)


def test_a_schematic_that_cannot_be_opened_is_refused_before_any_window(tmp_path):
    with pytest.raises(FuzzyBlockError, match="no such file"):
        SchematicWindow(tmp_path / "none.json")


def test_asking_for_a_display_loads_no_qt():
    script = "import sys, fuzzy_block.gui.app as a; print(a.has_display(), 'PyQt6' in sys.modules)"
    assert python(script).stdout.split() == ["False", "False"]


@linux_only
def test_a_display_is_found_by_its_variable(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert not has_display()
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    assert has_display()


@linux_only
def test_missing_libraries_are_named_with_their_packages(monkeypatch):
    def load(name):
        if "cursor" in name or "icccm" in name:
            raise OSError

    monkeypatch.setattr(ctypes, "CDLL", load)
    assert "apt install libxcb-cursor0 libxcb-icccm4\n" in why_qt_failed("")


@linux_only
@pytest.mark.parametrize(
    ("library", "package", "status"),
    [("libxcb-cursor.so.0", "libxcb-cursor0", 2), ("libEGL.so.1", "libegl1", 1)],
)
def test_qt_without_a_library_says_what_to_install_and_does_not_abort(
    tmp_path, library, package, status
):
    (tmp_path / library).touch()  # found first, and cannot be loaded
    script = "from fuzzy_block.gui.app import main; main()"
    done = python(script, LD_LIBRARY_PATH=str(tmp_path), QT_QPA_PLATFORM="xcb", DISPLAY="")
    assert done.returncode == status
    assert package in done.stderr.split("apt install")[-1]


HOST = """
import sys
from PyQt6.QtWidgets import QApplication, QDialogButtonBox
from fuzzy_block import FuzzyClusteringBlock

app = QApplication([])
app.setStyle("Windows")
sys.excepthook = print

def look():
    cancel = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    texts = [button.text() for button in cancel.buttons()]
    return app.style().name(), app.palette(), app.styleSheet(), texts, sys.excepthook

before = look()
FuzzyClusteringBlock().show_scatter().close()
assert look() == before
"""


def test_a_scatter_window_leaves_the_hosts_application_as_it_was():
    done = python(HOST, LANGUAGE="ru")
    assert done.returncode == 0, done.stderr
