"""Which commands run unasked where no sandbox confines them."""

import pytest

from tests.workers.local_project import posix_only
from tower_tui.workers.grants import Grants

pytestmark = posix_only


@pytest.fixture
def may_run(tmp_path):
    (tree := tmp_path / "tree").mkdir()
    (tree / "way-out").symlink_to(tmp_path)
    commands = ["git add", "git commit", "'/my tools/tower-tui' finish", "CI=1 npm ci && npm test", "make *"]
    grants = Grants(commands, [str(tree), str(tmp_path / "shop")], [str(tree)])
    return lambda line: grants.may_run(line, tree)


@pytest.mark.parametrize(
    "line",
    [
        "git add -A && git commit -qm 'T1: a; b | c'",
        "git commit -m \"$(cat <<'EOF'\nT1: it (`x`) $(y)\n\nBody's end\nEOF\n)\"",
        "'/my tools/tower-tui' finish done --summary 'Wrote a `line`.\n$HOME' ; echo \"exit $?\"",
        "MODE=ci npm test 2>&1 | tail -1 > out.txt",
        "for f in *.py; do wc -l $f; done  # count",
        "mkdir -p a/b && cd a && printf %s 'x\n' >> b/c.txt 2>/dev/null",
        "cat ../shop/_ct-workorders/T0001.md | sed -n 1,20p",
        "if test -e x; then rm -f x; fi; make \\\n all",
        "cat > notes.txt <<EOF\nin $PWD\nEOF\ngit status --short",
    ],
)
def test_an_everyday_command_runs(may_run, line):
    assert may_run(line)


@pytest.mark.parametrize(
    "line",
    [
        *("git push", "git add . && git push", "git add . & curl x", "git add .\nsh", "(git push)", "git -c a=b add"),
        *('git commit -m "`curl x`"', 'git commit -m "$(curl x)"', "cat <<E\n$(curl x)\nE", "cat <(curl x)"),
        *("echo x > ../shop/a", "echo x > way-out/a", "echo x >~/a", "echo > $F", "echo > .git/hooks/x", "ls >& /a"),
        *("rm -rf .", "rm -rf .*", "rm {..,a}/b", "cp a --target-directory=/b", "cd ../shop; touch a", "cd; ls"),
        *("cat /etc/passwd", "cat $HOME/.netrc", "wc < /etc/passwd", "cd - && ls", "tee tower-tui.toml"),
        *("find . -delete", "git diff --output=a", "sort -o /a", "sed -n 1p -i a", "sed -i s/a/b/ a", "$X add"),
        *("PATH=. git add", "GIT_DIR=/a git add", "for PATH in .; do ls; done", "echo ${X:=a}", "echo 'open", "echo )"),
    ],
)
def test_anything_else_is_put_to_the_operator(may_run, line):
    assert not may_run(line)
