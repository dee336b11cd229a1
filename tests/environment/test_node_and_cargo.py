"""Installed packages and build folders: warm, the worktree's own, and never a way back to the checkout."""

import json
import shutil
import sys

import pytest

from tests.environment.places import printed, workspace
from tests.repo.shop import read, write


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege")
def test_nothing_in_node_modules_leads_back_to_the_checkout(shop):
    shop.commit({".gitignore": "node_modules/\n", "package.json": "{}", "packages/core/index.js": "core"})
    modules = shop.root / "node_modules"
    write(modules, {"tape/index.js": "tape", ".bin/tape": f'NODE_PATH="{modules}"', ".cache/built.js": ""})
    write(shop.root.parent, {"sibling/index.js": "sibling"})
    links = {"core": "../packages/core", "absolute": shop.root / "packages/core", "sibling": "../../sibling"}
    for name, target in links.items():
        (modules / name).symlink_to(target)
    place = workspace(shop)
    place.prepare()
    copy = place.top / "node_modules"
    assert (copy / "core").resolve() == (copy / "absolute").resolve() == place.top / "packages/core"
    assert read(copy / "sibling/index.js") == "sibling" and read(copy / ".bin/tape") == f'NODE_PATH="{copy}"'
    write(copy, {"tape/index.js": "damaged"})
    assert read(modules / "tape/index.js") == "tape" and not (copy / ".cache").exists()


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_npm_installs_only_when_the_dependencies_differ(shop):
    def manifest(name, **more):
        return json.dumps({"name": name, "version": "1.0.0", **more})

    libraries = {f"{name}/package.json": manifest(name) for name in ("old", "new")}
    shop.commit({".gitignore": "node_modules/\n", "package.json": manifest("app", dependencies={"old": "file:old"})})
    shop.commit(libraries)
    write(shop.root, {"node_modules/old/package.json": manifest("old")})
    look = ["node", "-p", "fs.readdirSync('node_modules').filter(name => name[0] != '.').join()"]
    write(workspace(shop).top, {"package.json": manifest("renamed", dependencies={"old": "file:old"})})
    assert not workspace(shop).prepare() and printed(workspace(shop), *look) == "old"
    write(workspace(shop).top, {"package.json": manifest("app", dependencies={"new": "file:new"})})
    assert printed(workspace(shop), *look) == "new"


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for Yarn is a shell script")
def test_yarns_map_is_made_anew_for_a_worktree_and_its_lock_file_is_left_as_committed(shop, tmp_path, monkeypatch):
    shop.commit({".gitignore": ".pnp.*\n", "package.json": "{}", "yarn.lock": ""})
    write(shop.root, {".pnp.cjs": "../cache"})
    write(tmp_path, {"bin/yarn": "#!/bin/sh\necho ../../cache | tee .pnp.cjs yarn.lock"})
    (tmp_path / "bin/yarn").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    assert workspace(shop).prepare() and not (place := workspace(shop)).prepare()
    assert read(place.top / ".pnp.cjs") == "../../cache\n" and place.own_changes.ignored_work() == []
    assert read(place.top / "yarn.lock") == ""


def test_cargo_gets_the_compiled_dependencies_and_none_of_the_checkouts_crates(shop, tmp_path, monkeypatch):
    lock = '[[package]]\nname = "cart"\n[[package]]\nname = "serde-json"\nsource = "registry"\n'
    shop.commit({"Cargo.toml": "", "Cargo.lock": lock})
    theirs = [".fingerprint/serde-json-aa/lib", "deps/libserde_json-aa.rlib"]
    write(tmp_path / "shared/debug", dict.fromkeys([*theirs, ".fingerprint/cart-bb/lib", "deps/cart-bb"], ""))
    monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path / "shared"))
    place = workspace(shop)
    assert place.environment()["CARGO_TARGET_DIR"] == str(place.top / "target")
    built = place.top / "target/debug"
    assert sorted(file.relative_to(built).as_posix() for file in built.rglob("*") if file.is_file()) == theirs
    assert place.own_changes.work() == []
