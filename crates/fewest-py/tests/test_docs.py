"""The examples in the docstrings and in docs/python.md are run."""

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
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "docs/python.md", None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert result.failed == 0 and result.attempted >= 30


def test_all_that_is_public_has_a_docstring():
    for public in map(vars(fewest).get, fewest.__all__):
        members = [member for name, member in vars(public).items() if not name.startswith("_")]
        assert public.__doc__ and all(map(inspect.getdoc, members)), public


def test_the_version_is_the_programs():
    assert run("--version").stdout.split() == ["fewest", fewest.__version__]
