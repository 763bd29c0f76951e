"""The examples in the docstrings and in the manual are run."""

import doctest
import importlib
import inspect
import pkgutil
import re

from support import ROOT, run

import fewest


def test_docstrings():
    names = ["fewest", *(module.name for module in pkgutil.iter_modules(fewest.__path__, "fewest."))]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.failed for result in results) == 0 and sum(result.attempted for result in results) >= 10


def test_the_manual(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.syspath_prepend(ROOT / "examples/fleet")
    results = []
    for page in (ROOT / "docs").rglob("*.md"):
        blocks = re.findall(r"```pycon\n(.*?)```", page.read_text(), re.DOTALL)
        test = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, None, 0)
        results.append(doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test))
    assert sum(result.failed for result in results) == 0 and sum(result.attempted for result in results) >= 40


def test_all_that_is_public_has_a_docstring():
    for public in map(vars(fewest).get, fewest.__all__):
        members = [member for name, member in vars(public).items() if not name.startswith("_") and member]
        assert public.__doc__ and all(map(inspect.getdoc, members)), public


def test_the_version_is_the_programs():
    assert run("--version").stdout.split() == ["fewest", fewest.__version__]
