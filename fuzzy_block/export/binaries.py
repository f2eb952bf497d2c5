"""An FMU's shared libraries for Windows, Linux and macOS, built on any of them with Zig."""

import os
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress
from fuzzy_block.export.rendering import TEMPLATES

# The model needs none of Zig's own libraries, which would take a minute to build.
_LIBRARY = ("build-lib", "-dynamic", "-OReleaseFast", "-fstrip", "-fno-compiler-rt")
_C = ("-std=c99", "-O2", "-ffp-contract=off", "-fvisibility=hidden", "-DDISABLE_PREFIX")
_MACS = ("x86_64-macos.10.15", "aarch64-macos.11.0")
_PAGE_BITS = 14


class Tools(NamedTuple):
    zig: Path
    headers: Path  # FMI's


def find_tools() -> Tools | None:
    """Those of the extra `fmu`, found without the seconds that importing it takes."""
    zig, fmpy = (spec and spec.origin for spec in map(find_spec, ("ziglang", "fmpy")))
    if not (zig and fmpy):
        return None
    return Tools(Path(zig).with_name("zig"), Path(fmpy).with_name("c-code"))


def build_binaries(
    tools: Tools, name: str, sources: Mapping[str, bytes], progress: Progress
) -> dict[str, bytes]:
    """Each library by its place in the FMU."""

    def report(system: str, done: float) -> None:
        progress(_("Building the FMU for {system}").format(system=system), done)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        workshop = _Workshop(tools, Path(folder), name, sources)
        report("Windows", 0.0)
        windows = workshop.for_windows()
        report("Linux", 0.25)
        linux = workshop.for_unix("x86_64-linux-gnu.2.17")
        report("macOS", 0.6)
        mac = _universal([workshop.for_unix(target) for target in _MACS])
        report("macOS", 1.0)
    return {
        f"binaries/win64/{name}.dll": windows,
        f"binaries/linux64/{name}.so": linux,
        f"binaries/darwin64/{name}.dylib": mac,
    }


class _Workshop:
    """Zig runs inside one folder, on relative names, so that no path gets into a binary."""

    def __init__(self, tools: Tools, folder: Path, name: str, sources: Mapping[str, bytes]) -> None:
        self._zig, self._folder, self._name = tools.zig, folder, name
        self._files = [f"sources/{file}" for file in sources if file.endswith(".c")]
        (folder / "sources").mkdir()
        for file, text in sources.items():
            (folder / "sources" / file).write_bytes(text)
        for path in (*TEMPLATES.glob("*.def"), *tools.headers.glob("fmi2*.h")):
            shutil.copyfile(path, folder / path.name)

    def for_unix(self, target: str) -> bytes:
        return self._library(target, "-lc", "-I.", "-cflags", *_C, "--", *self._files)

    def for_windows(self) -> bytes:
        target = "x86_64-windows-gnu"
        objects = [f"{number}.obj" for number in range(len(self._files))]
        for file, compiled in zip(self._files, objects, strict=True):
            self._run("cc", "-c", "-target", target, "-I.", *_C, file, "-o", compiled)
        for library in ("msvcrt", "ntdll"):
            objects.append(f"{library}-imports.lib")
            self._run("dlltool", "-m", "i386:x86-64", "-d", f"{library}.def", "-l", objects[-1])
        return self._library(target, "-fno-entry", *objects)

    def _library(self, target: str, *inputs: str) -> bytes:
        file = f"{self._name}.dll" if "windows" in target else f"{self._name}.library"
        self._run(*_LIBRARY, "-target", target, "--name", self._name, f"-femit-bin={file}", *inputs)
        return (self._folder / file).read_bytes()

    def _run(self, *arguments: str) -> None:
        cache = str(self._folder / "cache")
        try:
            subprocess.run(
                [self._zig, *arguments],
                cwd=self._folder,
                env=os.environ | {"ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": cache},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (OSError, subprocess.CalledProcessError) as error:
            said = getattr(error, "stderr", b"").decode(errors="replace").strip()[:500]
            reason = _("The FMU's binaries could not be built: {reason}")
            raise FuzzyBlockError(reason.format(reason=said or error)) from None


def _universal(libraries: list[bytes]) -> bytes:
    """One Mach-O file for Intel and Apple processors, since FMI 2 has one folder for both."""
    table, body, page = struct.pack(">II", 0xCAFEBABE, len(libraries)), b"", 2**_PAGE_BITS
    for library in libraries:
        body += bytes(-len(body) % page)
        processor = struct.unpack_from("<II", library, 4)
        table += struct.pack(">5I", *processor, page + len(body), len(library), _PAGE_BITS)
        body += library
    return table.ljust(page, b"\0") + body
