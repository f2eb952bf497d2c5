import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzy_block import FuzzyBlockError
from fuzzy_block.schematic import editing
from fuzzy_block.schematic.document import MAX_BLOCKS, Document, Wire
from fuzzy_block.schematic.examples import first_example
from fuzzy_block.schematic.storage import dump, parse
from fuzzy_block.schematic.types import Display


def test_a_copy_gets_new_ids_and_names_and_keeps_its_own_wires():
    document = editing.added(first_example(), first_example())
    document = editing.added(document, editing.extracted(document, [4]))
    assert [block.name for block in document.blocks][2:] == [
        "Fuzzy clustering 2",
        "Display 2",
        "Display 3",
    ]
    assert [(wire.source, wire.target) for wire in document.wires] == [
        (1, 2),
        (1, 2),
        (3, 4),
        (3, 4),
    ]


def test_a_new_wire_replaces_the_one_on_its_input():
    document = editing.connected(first_example(), Wire(source=1, output="y", target=2, input="1"))
    assert {(wire.output, wire.input) for wire in document.wires} == {("y", "1"), ("y", "2")}


@pytest.mark.parametrize(
    ("typed", "name"), [(" a\n b ", "a b"), (" ", "Fuzzy clustering"), ("Display", "Display 2")]
)
def test_a_name_is_never_blank_or_taken(typed, name):
    assert editing.renamed(first_example(), 1, typed).block(1).name == name


def test_too_many_blocks_are_refused():
    blocks = [Display(id=n, name=str(n), position=(0, 0)) for n in range(MAX_BLOCKS)]
    with pytest.raises(FuzzyBlockError, match="at most"):
        editing.added(Document(blocks=blocks), first_example())


@given(st.data())
def test_any_series_of_edits_can_be_saved_and_opened(data):
    document = first_example()
    for _ in range(8):
        ids = st.sampled_from([block.id for block in document.blocks])
        some, far = st.sets(ids, min_size=1), st.integers(-(10**6), 10**6)
        names = st.text() | st.just("n" * 200)
        document = data.draw(
            st.builds(editing.moved, st.just(document), some, far, far)
            | st.builds(editing.renamed, st.just(document), ids, names)
            | st.builds(editing.extracted, st.just(document), some)
            | st.just(editing.added(document, editing.extracted(document, data.draw(some))))
        )
    assert parse(dump(document)) == document
