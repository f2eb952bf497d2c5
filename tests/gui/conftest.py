import threading

import pytest

from fuzzy_block import cache
from fuzzy_block.gui.app import application
from fuzzy_block.gui.language import set_language
from fuzzy_block.gui.theme import set_theme
from fuzzy_block.gui.worker import stop_workers


@pytest.fixture(autouse=True)
def _fresh_application(qapp, tmp_path_factory, monkeypatch):
    """Each test starts light and in English, with settings of its own."""
    settings = tmp_path_factory.mktemp("settings") / "settings.ini"
    monkeypatch.setenv("FUZZY_BLOCK_SETTINGS", str(settings))
    application()
    set_theme("light")
    set_language("en")
    qapp.processEvents()
    yield
    stop_workers()


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    """Someone at a schematic window that shows the example."""
    from schematic_user import User

    monkeypatch.chdir(tmp_path)
    person = User(qtbot)
    yield person
    person.leave()


@pytest.fixture
def gate(monkeypatch):
    """Holds every run at its first progress report, until the gate is set."""
    opened, cluster_table = threading.Event(), cache.cluster_table

    def held(table, properties, progress):
        while not opened.wait(0.005):
            progress("Held", 0.5)
        return cluster_table(table, properties, progress)

    monkeypatch.setattr(cache, "cluster_table", held)
    yield opened
    opened.set()
