import shutil
import struct
import subprocess
import zipfile
from functools import cache

import fmpy
import numpy as np
import pytest
from exporting import NAMES, fitted, in_python, trial_points, when_lost
from fmpy.fmi1 import FMICallException
from fmpy.fmi2 import FMU2Model, FMU2Slave
from fmpy.validation import validate_fmu
from numpy.testing import assert_allclose, assert_array_equal
from pathsim import Connection, Simulation
from pathsim.blocks import ODE, Function, Scope
from pathsim.solvers import RK4

from fuzzy_block import FuzzyBlockError
from fuzzy_block.export import binaries
from fuzzy_block.hosts.pathsim import FuzzyModel, Membership

BUILT = ("gath_geva", "rules")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    @cache
    def build(kind):
        path = tmp_path_factory.mktemp("fmu") / "pump.fmu"
        assert fitted(kind).export(path).notes == []
        return path

    return build


class Instance:
    def __init__(self, path, interface=FMU2Slave, guid=None):
        description = fmpy.read_model_description(path)
        self.inputs, self.outputs = (
            [v.valueReference for v in description.modelVariables if v.causality == side]
            for side in ("input", "output")
        )
        folder = path.with_suffix("")
        if not folder.exists():
            fmpy.extract(path, folder)
        self.fmu = interface(
            guid=guid or description.guid, unzipDirectory=str(folder), modelIdentifier="pump"
        )
        self.fmu.instantiate()
        self.fmu.setupExperiment()
        self.fmu.enterInitializationMode()
        self.fmu.exitInitializationMode()

    def __call__(self, *point):
        self.fmu.setReal(self.inputs[: len(point)], point)
        return self.fmu.getReal(self.outputs)


@pytest.mark.parametrize("kind", BUILT)
def test_it_is_valid_and_described(built, kind):
    model, description = fitted(kind), fmpy.read_model_description(built(kind))
    assert validate_fmu(str(built(kind))) == []
    inputs = description.modelVariables[: len(model.names)]
    assert all(name in v.description for name, v in zip(NAMES, inputs, strict=False))
    assert_array_equal([float(v.start) for v in inputs], model.centers[0])
    assert all(output.dependencies == inputs for output in description.outputs)
    assert zipfile.ZipFile(built(kind)).read("model.png").startswith(b"\x89PNG")


@pytest.mark.parametrize("interface", ["ModelExchange", "CoSimulation"])
@pytest.mark.parametrize("kind", BUILT)
def test_fmpy_simulates_it(built, kind, interface):
    model, variables = fitted(kind), fmpy.read_model_description(built(kind)).modelVariables
    names, point = [v.name for v in variables], trial_points(model)[0]
    start = dict(zip(names, point, strict=False))
    rows = fmpy.simulate_fmu(built(kind), fmi_type=interface, start_values=start)
    found = [rows[-1][name] for name in names[len(point) :]]
    assert_allclose(found, in_python(model, point)[0], rtol=1e-8, atol=1e-9)


@pytest.mark.parametrize("kind", BUILT)
def test_outputs_follow_inputs_at_once(built, kind):
    model, instance = fitted(kind), Instance(built(kind))
    points = trial_points(model)
    found = [instance(*point) for point in points]
    assert_allclose(found, in_python(model, points), rtol=1e-8, atol=1e-9)
    assert_allclose(instance(np.nan), when_lost(kind))


def test_instances_states_and_reset(built):
    first, second = Instance(built("rules")), Instance(built("rules"), FMU2Model)
    points, at_start = trial_points(fitted("rules")), first()
    moved = first(*points[0])
    assert second() == at_start != moved
    state = first.fmu.getFMUstate()
    first.fmu.reset()
    assert first() == at_start
    first.fmu.setFMUstate(state)
    first.fmu.freeFMUstate(state)
    assert first() == moved
    for wrong in (lambda: first.fmu.setReal(first.outputs, [1]), lambda: first.fmu.getReal([99])):
        with pytest.raises(FMICallException):
            wrong()
    with pytest.raises(Exception, match="instantiate"):
        Instance(built("rules"), guid="{another}")


def test_a_pathsim_loop_through_it_follows_the_python_block(built):
    model = fitted("gath_geva")
    # Each regime drives the plant towards the next one's centre.
    aims = np.roll(model.centers, -1, axis=0)

    def trajectory(block):
        plant, scope = ODE(lambda x, u, t: u[:3] @ aims - x, model.centers[0]), Scope()
        wires = [Connection(plant[k], block[k], scope[k]) for k in range(5)]
        wires += [Connection(block[k], plant[k]) for k in range(3)] + [
            Connection(block[3], scope[5])
        ]
        Simulation([plant, block, scope], wires, dt=0.02, Solver=RK4, log=False).run(4)
        return scope.read()[1].T

    through_fmu = trajectory(Function(Instance(built("gath_geva")).__call__))
    assert len(set(model.predict(through_fmu[:, :5]).argmax(axis=1))) == 3
    assert_allclose(through_fmu, trajectory(Membership(model)), rtol=1e-8)


def test_a_pathsim_loop_through_rules_follows_the_python_block(built):
    model = fitted("rules")
    start, end = model.centers[model.evaluate(model.centers).argsort()[[0, -1]]]
    wanted = model.evaluate(end)[0]

    def trajectory(block):
        """An integrator moves the inputs along a line until the rules give the wanted value."""
        plant = ODE(lambda x, u, t: (end - start) * (wanted - u[0]) / model.spread, start)
        scope = Scope()
        wires = [Connection(plant[:4], block[:4]), Connection(block, plant, scope)]
        Simulation([plant, block, scope], wires, dt=0.02, Solver=RK4, log=False).run(4)
        return scope.read()[1][0]

    through_fmu = trajectory(Function(Instance(built("rules")).__call__))
    assert abs(through_fmu[-1] - wanted) < abs(through_fmu[0] - wanted) / 10
    assert_allclose(through_fmu, trajectory(FuzzyModel(model)), rtol=1e-8)


def test_it_has_a_library_for_each_system_and_is_reproducible(built, tmp_path):
    stages = []
    fitted("rules").export(tmp_path / "pump.fmu", progress=lambda stage, _: stages.append(stage))
    assert "Windows" in stages[0]
    assert (tmp_path / "pump.fmu").read_bytes() == built("rules").read_bytes()
    with zipfile.ZipFile(built("rules")) as fmu:
        windows, linux, mac = (
            fmu.read(f"binaries/{file}")
            for file in ("win64/pump.dll", "linux64/pump.so", "darwin64/pump.dylib")
        )
    assert (windows[:2], linux[:4], mac[:8]) == (b"MZ", b"\x7fELF", b"\xca\xfe\xba\xbe\0\0\0\2")
    parts = list(struct.iter_unpack(">5I", mac[8:48]))
    assert [part[0] for part in parts] == [0x01000007, 0x0100000C]  # x86-64 and ARM64
    slices = [mac[start : start + size] for _cpu, _model, start, size, _align in parts]
    assert all(part.startswith(b"\xcf\xfa\xed\xfe") for part in slices)
    assert all(b"DoStep" in library for library in (windows, linux, *slices))


def test_without_the_extra_it_has_sources_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(binaries, "find_spec", lambda name: None)
    (note,) = fitted("fcm").export(tmp_path / "pump.fmu").notes
    assert "sources only" in note
    assert validate_fmu(str(tmp_path / "pump.fmu")) == []
    assert fmpy.supported_platforms(tmp_path / "pump.fmu") == ["c-code"]


def test_its_sources_compile_by_themselves(built, tmp_path):
    if not (compiler := shutil.which("cc")):
        pytest.skip("no C compiler")
    fmpy.extract(built("rules"), tmp_path)
    files = fmpy.read_model_description(tmp_path).buildConfigurations[0].sourceFileSets[0]
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Werror", "-c"]
    command = [compiler, *strict, "-I", binaries.find_tools().headers, *files.sourceFiles]
    subprocess.run(command, cwd=tmp_path / "sources", check=True)
    assert len(list(tmp_path.glob("sources/*.o"))) == 2


def test_a_broken_compiler_is_reported_and_loses_nothing(built, tmp_path, monkeypatch):
    path = shutil.copy(built("rules"), tmp_path)
    tools = binaries.find_tools()._replace(zig=tmp_path / "absent")
    monkeypatch.setattr(binaries, "find_tools", lambda: tools)
    with pytest.raises(FuzzyBlockError, match="could not be built"):
        fitted("fcm").export(path)
    assert (tmp_path / "pump.fmu").read_bytes() == built("rules").read_bytes()
