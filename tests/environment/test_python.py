"""A worktree's Python imports the worktree's code, and has what its manifests ask for."""

import json
import os
import sys
import venv

import pytest

from tests.environment.places import printed, workspace
from tests.repo.shop import read, write
from tower_tui.repo.environment.editable_installs import sites_of_venv
from tower_tui.repo.environment.python_requirements import name_of, read_requirements
from tower_tui.system.find_program import VENV_SCRIPTS

IMPORT = "import cart; print(cart.WHERE)"
FINDER = """import sys
from importlib.util import spec_from_file_location
MAPPING: dict[str, str] = {mapping!r}
class Finder:
    def find_spec(name, *_):
        return name in MAPPING and spec_from_file_location(name, MAPPING[name] + "/__init__.py") or None
sys.meta_path.append(Finder)
"""
# It stands in for pip, which would need the network.
PIP = """import pathlib, sys
for name in pathlib.Path(sys.argv[-1]).read_text().split():
    if name == "nowhere":
        sys.exit("No matching distribution")
    pathlib.Path(__file__).parent.with_name(name + ".py").touch()
"""


def make_venv(folder):
    venv.create(folder, symlinks=sys.platform != "win32")
    return sites_of_venv(folder)[0]


def install(site, name, *needs):
    info = f"{name}-1.dist-info"
    files = {f"{name}/__init__.py": "", f"{info}/METADATA": f"Name: {name}\n"}
    files[f"{info}/METADATA"] += "".join(f"Requires-Dist: {need}\n" for need in needs)
    write(site, {**files, f"{info}/RECORD": "".join(f"{file},,\n" for file in [*files, f"{info}/RECORD"])})


@pytest.fixture
def cart(shop):
    shop.commit({"src/cart/__init__.py": "WHERE = 'worktree'\n", "pyproject.toml": "", ".gitignore": "*.pyc\n"})
    workspace(shop)
    write(shop.root, {"src/cart/__init__.py": "WHERE = 'checkout'\n"})
    return shop


@pytest.mark.parametrize("how", ["lying", "active", "named", "sourced"])
@pytest.mark.parametrize("kind", ["pth", "finder"])
def test_an_editable_install_leads_to_the_worktree(cart, monkeypatch, how, kind):
    folder = cart.root / ".venv" if how == "lying" else cart.root.parent / "env"
    site, source = make_venv(folder), cart.root / "src"
    if kind == "pth":
        write(site, {"cart.pth": f"{source}\n"})
    else:
        finder = FINDER.format(mapping={"cart": str(source / "cart")})
        write(site, {"cart.pth": "import __editable___cart_finder", "__editable___cart_finder.py": finder})
    if how == "active":
        monkeypatch.setenv("VIRTUAL_ENV", str(folder))
    start = {"named": [f"../env/{VENV_SCRIPTS}/python"], "sourced": [".", "../env/bin/activate", "&&", "python"]}
    words = [*start.get(how, ["python"]), "-c", IMPORT]
    place = workspace(cart, words)
    assert printed(place, *words) == "worktree"
    assert place.own_changes.work() == [] and place.own_changes.ignored_work() == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has launchers in place of scripts")
def test_a_console_script_runs_in_the_copy_even_if_the_checkout_was_reached_by_a_link(cart):
    (link := cart.root.parent / "link").symlink_to(cart.root)
    site = make_venv(cart.root / ".venv")
    write(site, {"cart.pth": f"{link}/src\n"})
    write(cart.root, {".venv/bin/where": f"#!{link}/.venv/bin/python\n{IMPORT}\n"})
    (cart.root / ".venv/bin/where").chmod(0o755)
    assert printed(workspace(cart), "where") == "worktree"


def test_a_project_that_was_installed_as_a_copy_is_imported_from_the_worktree(cart):
    site = make_venv(cart.root / ".venv")
    install(site, "cart")
    write(site, {"cart-1.dist-info/direct_url.json": json.dumps({"url": cart.root.as_uri(), "dir_info": {}})})
    assert printed(workspace(cart), "python", "-c", IMPORT) == "worktree" and (site / "cart").is_dir()


def test_search_paths_that_name_the_checkout_are_mirrored_but_a_key_there_is_still_found(cart, monkeypatch):
    write(cart.root, {"agent.pem": ""})
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([f"{cart.root}-other", str(cart.root / "src")]))
    monkeypatch.setenv("CERTIFICATE", str(cart.root / "agent.pem"))
    place = workspace(cart)
    assert printed(place, sys.executable, "-S", "-c", IMPORT) == "worktree"
    assert place.variables()["PYTHONPATH"].startswith(f"{cart.root}-other") and "CERTIFICATE" not in place.variables()


def test_the_packages_follow_the_manifests_and_the_checkouts_stay(cart):
    cart.commit({"requirements.txt": "tea\nmilk\n"})
    site = make_venv(cart.root / ".venv")
    write(site, {"pip/__main__.py": PIP})
    for package in (("tea", "leaf", "water"), ("milk", "water"), ("leaf",), ("water",), ("undeclared",)):
        install(site, *package)
    names = "tea leaf milk water undeclared sugar"
    look = f"import importlib.util as u; print(*filter(u.find_spec, {names.split()}))"

    def with_requirements(text):
        write(workspace(cart).top, {"requirements.txt": text})
        return workspace(cart).run(["python", "-c", look])

    assert with_requirements("milk\nsugar\n").output == "milk water undeclared sugar"
    failed = with_requirements("nowhere\n")
    assert failed.set_up_failed and not failed.ok and "No matching distribution" in failed.output
    assert with_requirements("tea\nmilk\n").output == "tea leaf milk water undeclared"
    # A merged ticket changes the checkout's manifest, and installs nothing there.
    cart.commit({"requirements.txt": "tea\nmilk\nsugar\n"})
    assert with_requirements("tea\nmilk\nsugar\n").output == names
    assert read(site / "tea/__init__.py") == "" and not (site / "sugar.py").exists()


def test_requirements_are_read_from_each_kind_of_manifest(tmp_path):
    pyproject = f"""[project]
dependencies = {json.dumps(["A_a>=1; os_name == 'nt'"])}
optional-dependencies.test = ["b[c]"]
[dependency-groups]
dev = ["d", {{include-group = "x"}}]
[tool.poetry.dependencies]
python = "^3"
e = "^1"
"""
    write(tmp_path, {"pyproject.toml": pyproject, "setup.cfg": "[options]\ninstall_requires =\n  f\n"})
    write(tmp_path, {"setup.py": "NEEDS = ['g']\nsetup(name='no', install_requires=NEEDS)"})
    (tmp_path / "requirements.txt").write_text("h==1 \\\r\n  --hash=sha256:0 # i\r\n-r more.txt\r\n", "utf-8-sig")
    assert sorted(each.name for each in read_requirements(tmp_path)) == ["a-a", "b", "d", "e", "f", "g", "h"]


@pytest.mark.parametrize(
    "text",
    ["Tea.Pot", "tea-pot @ https://x/y.zip", "./wheels/tea_pot-1.0-py3-none-any.whl", "-e libs/tea_pot/", "tea-pot<2"],
)
def test_a_requirement_gives_its_packages_name(text):
    assert name_of(text) == "tea-pot"


def test_an_installer_in_a_worktree_is_not_told_to_delete_the_files_of_the_checkouts_venv(cart):
    site = make_venv(cart.root / ".venv")
    write(site, {"cart.pth": str(cart.root / "src"), "cart-1.dist-info/RECORD": f"{site / 'cart.pth'},,\n"})
    place = workspace(cart)
    place.prepare()
    copy = sites_of_venv(place.top / ".venv")[0]
    assert read(copy / "cart-1.dist-info/RECORD") == f"{copy / 'cart.pth'},,\n"
