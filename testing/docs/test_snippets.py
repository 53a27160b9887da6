"""Compiles or runs each code block of the docs. docs/design/testing.md has the rules."""

import os
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import scipy.io
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
# Their commands build, package and test, which the tests in testing/packaging cover.
ABOUT_BUILDING = ("installing.md", "CONTRIBUTING.md")

# What the snippets may use without declaring it.
PRELUDES = {
    "c": """
#include <chameleon.h>
#include <coreblas.h>
#include <runtime/starpu/chameleon_starpu.h>
#include <stdlib.h>
#ifdef CHAMELEON_USE_CUDA
#include <magma_v2.h>
extern magmaDoubleComplex alpha, beta, *dA, *dx, *dy;
#endif
extern int m, n, k, nb, nrhs, p, q, lda, ldb, ldda, negative, zero, positive;
extern double *a, *b, *w;
extern CHAM_desc_t *A, *B;
extern RUNTIME_sequence_t* sequence;
extern RUNTIME_request_t request;
extern struct starpu_codelet codelet;
""",
    "cpp": """
#include <chameleon.h>
#include <anole/anole.hpp>
#include <iostream>
extern anole::Context context;
extern anole::Matrix<double> a, b, c, x, z, u, vh;
extern anole::Index m, n, k, mb, nb, ld, lld, my_rows;
extern int p, q;
extern double *data, *mine, *local, *d_a, *d_x, *d_y, *d_left, *d_right;
extern CUstream_st *stream, *stream0, *stream1;
extern CHAM_desc_t* desc;
void on_cores(anole::Tile<double>, anole::Index, anole::Index);
void on_gpu(anole::Queue&, anole::Tile<double>, anole::Index, anole::Index);
""",
    "fortran": """
module prelude
  use chameleon
  integer :: status, info, n, nrhs, lda, ldb
  complex(8) :: a(1, 1), b(1, 1)
end module
""",
    "python": """
import numpy as np
import anole
import anole.linalg as la
n = 20
a, x, y = np.eye(n), np.arange(n), np.ones(n)
""",
}


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    code: str
    runs: bool


def read_blocks(page: Path) -> Iterator[Block]:
    before = ""
    for token in MarkdownIt().parse(page.read_text()):
        if token.type == "fence" and token.map:
            runs = not before.startswith("<!-- not run: ") and page.name not in ABOUT_BUILDING
            yield Block(page, token.map[0] + 2, token.info, token.content, runs)
        before = token.content


BLOCKS = [block for page in PAGES for block in read_blocks(page)]


def file_name(block: Block) -> str:
    named = re.match(r"(?://|#) (\w+\.(?:c|cpp|py))\n", block.code)
    return named[1] if named else ""


def snippets(language: str) -> list[Block]:
    return [block for block in BLOCKS if block.language == language and not file_name(block)]


def commands(page: Path) -> str:
    return "".join(block.code for block in snippets("sh") if block.page == page and block.runs)


def shell(script: str, home: Path) -> None:
    """Runs it after the tutorial's installation."""
    environment = os.environ | {
        "HOME": str(home),
        "PATH": f"{home}/anole/bin:{sysconfig.get_path('scripts')}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{home}/anole/lib/pkgconfig",
    }
    command = ["bash", "-euxo", "pipefail", "-c", script]
    subprocess.run(command, cwd=home, env=environment, stdin=subprocess.DEVNULL, check=True)


@pytest.fixture(scope="module")
def home(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with Anole installed, and with the files that the pages name."""
    folder = tmp_path_factory.mktemp("home")
    for name in ("build", "examples"):
        (folder / name).symlink_to(ROOT / name)
    for block in BLOCKS:
        if file_name(block):
            (folder / file_name(block)).write_text(block.code)
    matrix, column = np.eye(8) + 1, np.ones((8, 1))
    for name, values in {"a": matrix, "design": matrix[:, :3], "y": column}.items():
        np.save(folder / name, values)
    for name, values in {"h": matrix, "b": column}.items():
        scipy.io.mmwrite(folder / f"{name}.mtx", values)
    shell("cmake --install build --prefix ~/anole >/dev/null", folder)
    return folder


def test_each_block_names_a_known_language() -> None:
    known = {*PRELUDES, "sh", "ini", "text", "{eval-rst}"}
    assert [block for block in BLOCKS if block.runs and block.language not in known] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page)], ids=lambda page: page.name
)
def test_commands_succeed(page: Path, home: Path) -> None:
    shell(commands(page), home)


@cache
def options_of(subcommand: str) -> set[str]:
    usage = subprocess.check_output(["anole", subcommand, "--help"], text=True)
    return set(re.findall(r"--?\w[\w-]*", usage))


def test_all_commands_are_well_formed() -> None:
    for block in snippets("sh"):
        subprocess.run(["bash", "-n"], input=block.code, text=True, check=True)
    for page in PAGES:  # also those within sentences
        calls = re.findall(r"\banole (run|plan|bench|tune|doctor) ([^`|#\n]*)", page.read_text())
        for subcommand, arguments in calls:
            used = set(re.findall(r"(?<!\S)--?[a-zA-Z][\w-]*", arguments))
            assert used <= options_of(subcommand), page


def test_input_files_run(home: Path) -> None:
    for block in snippets("ini"):
        (home / "input").write_text(block.code)
        shell("anole run -f input", home)


@pytest.mark.parametrize(
    ("language", "compiler"), [("c", "cc -x c -std=c11"), ("cpp", "c++ -x c++ -std=c++20")]
)
def test_snippets_compile(language: str, compiler: str, home: Path) -> None:
    packages = "chameleon anole"
    if has_cuda := (home / "anole/lib/pkgconfig/anole_magma.pc").exists():
        packages += " anole_magma"
    unit = PRELUDES[language]
    for number, block in enumerate(snippets(language)):
        code = f'#line {block.line} "{block.page}"\n{block.code}'
        if "int main(" in code:
            (home / "whole").write_text(code)
            shell(f"{compiler} whole $(pkg-config --cflags --libs {packages}) && ./a.out", home)
        elif block.code.startswith("static "):
            unit += code
        elif has_cuda or "magma_" not in code:
            unit += f"void snippet{number}(void) {{\n{code}}}\n"
    (home / "unit").write_text(unit)
    shell(f"{compiler} -fsyntax-only -Werror unit $(pkg-config --cflags {packages})", home)


def test_fortran_snippets_compile(home: Path) -> None:
    unit = PRELUDES["fortran"]
    for number, block in enumerate(snippets("fortran")):
        unit += f"subroutine snippet{number}\nuse prelude\nimplicit none\n{block.code}end\n"
    (home / "unit.f90").write_text(unit)
    shell("gfortran -fsyntax-only -I anole/include unit.f90", home)


def test_python_snippets_run(home: Path) -> None:
    programs = [PRELUDES["python"] + block.code for block in snippets("python") if block.runs]
    script = f"for program in {programs!r}: exec(program, {{}})"
    subprocess.run([sys.executable, "-c", script], cwd=home, check=True)
