import numpy as np
import pytest
from PyQt6.QtCore import QPointF
from PyQt6.QtWidgets import QWidget
from schematic_user import BELOW

from fuzzy_block.data.example import UNSEEN, pump_log, write_example
from fuzzy_block.gui.canvas.wires import LinkItem
from fuzzy_block.gui.language import set_language
from fuzzy_block.gui.values import ValuesWindow

SOURCE, MEMBERSHIP = "Fuzzy clustering", "Membership"


@pytest.fixture
def applied(user, tmp_path):
    """Tuesday's log, on a Membership block that is linked to the clusters of Monday's."""
    write_example(tmp_path / "monday.csv")
    write_example(tmp_path / "tuesday.csv", 1, unseen=True)
    user.canvas.look_at(QPointF(140, 200), 0.7)
    user.drop_file(tmp_path / "monday.csv", SOURCE)
    user.block(SOURCE).apply({"columns": "all"})
    user.drop_block(MEMBERSHIP)
    user.drop_file(tmp_path / "tuesday.csv", MEMBERSHIP)
    user.wait()
    return user


def links(user):
    return [wire for wire, item in user.window.diagram.wires.items() if isinstance(item, LinkItem)]


def test_a_log_dropped_on_a_membership_block_gets_its_regimes(applied):
    assert applied.names() == [SOURCE, "Display", MEMBERSHIP, "tuesday"]
    assert (
        np.mean(applied.block(MEMBERSHIP).result.labels == pump_log(1, unseen=True).regimes) > 0.95
    )
    assert [port.name for port in applied.card(SOURCE).ports()] == ["x", "y"]
    assert [(link.source, link.target) for link in links(applied)] == [(1, 3)]


def test_a_link_is_pulled_off_and_drawn_again_by_its_diamond(applied):
    applied.drag((MEMBERSHIP, "model"), BELOW + QPointF(400, 0))
    assert not links(applied)
    assert applied.state(MEMBERSHIP)[0] == "quiet"
    for start, end in (((MEMBERSHIP, "model"), "tuesday"), ((SOURCE, "x"), ("tuesday", "signals"))):
        applied.drag(start, end)
    assert len(applied.document.wires) == 3
    applied.drag((MEMBERSHIP, "model"), SOURCE)
    assert applied.state(MEMBERSHIP)[0] == "success"


def test_a_dropped_model_replaces_the_link_or_gets_a_block(applied, tmp_path):
    labels = applied.block(MEMBERSHIP).result.labels
    applied.block(SOURCE).result.model.save(tmp_path / "pump.json")
    applied.drop_file(tmp_path / "pump.json", MEMBERSHIP)
    applied.wait()
    assert not links(applied)
    np.testing.assert_array_equal(applied.block(MEMBERSHIP).result.labels, labels)
    applied.drop_file(tmp_path / "pump.json", BELOW + QPointF(400, 0))
    applied.drag(("tuesday", "signals"), "pump")
    np.testing.assert_array_equal(applied.block("pump").result.labels, labels)


def test_a_loop_is_refused_with_a_pointer_to_the_simulators(applied):
    before = applied.document
    applied.drag((MEMBERSHIP, "novelty"), (MEMBERSHIP, "signals"))
    assert "PathSim or bdsim" in applied.read_message()
    assert applied.document == before


def test_a_display_shows_times_and_the_names_of_regimes(applied):
    result = applied.block("tuesday").result
    applied.block(SOURCE).apply({"cluster_names": ["night", "throttled", "<b>day"]})
    name = applied.drop_block("Display", BELOW + QPointF(360, 0))
    applied.drag((MEMBERSHIP, "regime"), name)
    assert applied.block("tuesday").result is result
    first_row = {column[0]: column[1] for column in applied.card(name).layout.table[1:]}
    assert first_row == {"time": "2026-03-03 00:00:00", "regime": "1", "name": "night"}
    applied.double_click(name)
    (window,) = applied.windows(ValuesWindow)
    cells = [window.table.model().index(1200, column).data() for column in range(3)]
    assert cells == ["2026-03-03 10:00:00", "3", "<b>day"]
    assert window.table.model().index(0, 0).data() == "2026-03-03 00:00:00"


def test_blocks_wait_for_their_sources_and_say_when_one_fails(applied, gate):
    applied.block(SOURCE).apply({"n_clusters": 2})
    assert applied.state(MEMBERSHIP) == ("quiet", f"Waiting for “{SOURCE}”…")
    applied.block(SOURCE).cancel()
    assert applied.state(MEMBERSHIP) == ("quiet", f"“{SOURCE}” has no result.")
    gate.set()
    applied.block(MEMBERSHIP).start()
    applied.wait()
    assert applied.block(MEMBERSHIP).result.n_clusters == 2


@pytest.mark.parametrize(
    ("language", "label"), [("en", "Skip incomplete rows"), ("ru", "неполные")]
)
def test_errors_and_notes_name_properties_by_their_labels(user, tmp_path, language, label):
    block, card = user.block(SOURCE), user.card(SOURCE)
    set_language(language)
    (tmp_path / "log.txt").write_text("1;1\n2;\n8;9\n9;9\n5;1\n")
    block.apply({"file_name": "log.txt"})
    user.wait()
    assert label in card.face.states[0][1]
    block.apply({"skip_incomplete": True, "max_iterations": 1, "init": "random"})
    user.wait()
    assert len(card.face.states) > 1
    assert "_" not in "".join(text for _tone, text in card.face.states)


def test_the_example_of_regimes_finds_the_unseen_one(user):
    user.choose("examples", "Regimes")
    result, truth = user.block(MEMBERSHIP).result, pump_log(1, unseen=True).regimes
    assert result.cluster_names == ("night", "throttled", "day")
    assert np.mean(result.labels[truth == UNSEEN] == -1) > 0.95
    assert not user.window.isWindowModified()
    for name in (SOURCE, MEMBERSHIP, "Scope", "From file"):
        user.double_click(name)
    assert len(user.windows(QWidget)) == 5


def test_the_example_of_rules_beats_a_straight_line(user):
    user.choose("examples", "Rules")
    rules = user.block("Fuzzy model").result
    assert rules.applied.error < rules.model.linear_error
    user.double_click("Fuzzy model")
    assert [type(w).__name__ for w in user.windows(QWidget) if w is not user.window] == [
        "RulesWindow"
    ]
