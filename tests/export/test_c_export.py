import re
import shutil
import subprocess

import numpy as np
import pytest
from exporting import KINDS, NAMES, fitted, in_python, log, trial_points, when_lost
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from fuzzy_block import FuzzyBlockError, cluster
from fuzzy_block.common.i18n import set_language
from fuzzy_block.export import formats_of
from fuzzy_block.export.names import distinct, identifier

STRICT = "-std=c99 -O2 -pedantic -Werror -Wall -Wextra -Wconversion -Wshadow -Wvla -Wcast-qual"
MAIN = """
#include <stdio.h>
{includes}
int main(void) {{
    double in[9], out[99];
    int model, inputs, outputs;
    while (scanf("%d %d", &model, &inputs) == 2) {{
        for (int i = 0; i < inputs; i++) if (scanf("%lf", in + i) != 1) return 1;
        switch (model) {{ {cases} default: return 1; }}
        for (int i = 0; i < outputs; i++) printf("%.17g ", out[i]);
        puts("");
    }}
}}
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """All the models, linked into one program."""
    if not (compiler := shutil.which("cc") or shutil.which("gcc") or shutil.which("clang")):
        pytest.skip("no C compiler")
    folder, numbers = tmp_path_factory.mktemp("c"), range(len(KINDS))
    for number, kind in enumerate(KINDS):
        fitted(kind).export(folder / f"m{number}.c")
    includes = "".join(f'#include "m{n}.h"\n' for n in numbers)
    cases = "".join(
        f"case {n}: m{n}_evaluate(in, out); outputs = M{n}_OUTPUTS; break;" for n in numbers
    )
    (folder / "main.c").write_text(MAIN.format(includes=includes, cases=cases))
    subprocess.run(
        [compiler, *STRICT.split(), *folder.glob("*.c"), "-o", folder / "all", "-lm"], check=True
    )

    def evaluate(kind, points):
        rows = [[list(KINDS).index(kind), len(point), *point] for point in points.tolist()]
        text = "\n".join(" ".join(map(str, row)) for row in rows)
        done = subprocess.run(
            folder / "all", input=text, text=True, capture_output=True, check=True
        )
        return np.loadtxt(done.stdout.splitlines(), ndmin=2)

    return evaluate


@pytest.mark.parametrize("kind", KINDS)
def test_it_agrees_with_python(run, kind):
    points = trial_points(fitted(kind))
    found, expected = run(kind, points), in_python(fitted(kind), points)
    assert np.isfinite(found).all()
    assert_allclose(found, expected, rtol=1e-8, atol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
def test_a_lost_input_is_treated_as_the_blocks_treat_it(run, kind):
    points = trial_points(fitted(kind))[:4]
    points[range(4), range(4)] = np.nan, np.inf, -np.inf, 1e200
    assert_allclose(run(kind, points), [when_lost(kind)] * 4)


def test_the_header_documents_each_port_and_names_stay_comments(tmp_path):
    exported = fitted("gath_geva").export(tmp_path / "2 насос.c")
    assert [file.name for file in exported.files] == ["2 насос.c", "2 насос.h"]
    header = exported.files[1].read_text(encoding="utf-8")
    assert "void model_2_nasos_evaluate(const double *in, double *out);" in header
    assert re.findall(r"NASOS_IN_(\w+)", header) == ["TOK_A", "P_2_B", "IT_S", "TOK_A_2", "TIME_2"]
    assert all(name.replace(" ", "") in header.replace(" ", "") for name in NAMES)
    assert re.sub(r"(?s)/\*.*?\*/", "", header).isascii()


def test_the_same_model_gives_the_same_text_in_any_language(tmp_path):
    first = [file.read_bytes() for file in fitted("rules").export(tmp_path / "pump.c").files]
    set_language("ru")
    assert [
        file.read_bytes() for file in fitted("rules").export(tmp_path / "pump.c").files
    ] == first


def test_a_header_of_the_users_own_is_kept(tmp_path):
    (tmp_path / "pump.h").write_text("void pump_start(void);")
    with pytest.raises(FuzzyBlockError, match=r"pump\.h was not written by"):
        fitted("fcm").export(tmp_path / "pump.c")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["void pump_start(void);"]


@pytest.mark.parametrize(
    ("name", "words"),
    [("a.py", r"\.c, \.fmu or \.fis"), ("a.fis", "only rules"), ("no/a.c", "folder"), ('".c', "")],
)
def test_refusals_write_nothing(tmp_path, name, words):
    with pytest.raises(FuzzyBlockError, match=words or None):
        fitted("fcm").export(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_dbscan_is_refused(tmp_path):
    model = cluster(log(), algorithm="dbscan").model
    assert formats_of(model) == []
    with pytest.raises(FuzzyBlockError, match="DBSCAN"):
        model.export(tmp_path / "pump.c")


@given(st.lists(st.text() | st.sampled_from(["a", "A", "a_2", "а", "Ё", "é"]), max_size=8))
def test_any_names_become_distinct_identifiers(texts):
    names = distinct(identifier(text, "signal") for text in texts)
    assert all(re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name) for name in names)
    assert len({name.upper() for name in names}) == len(texts)
