"""Generated scripts give the arguments that bash gives to a stub of the program."""

import json
import os
import random
import shlex
import subprocess

import pytest

from tests.support.configs import read

PREAMBLE = """a=one; b="two words"; e=; n=6; p=dir/sub/file.tar.gz
list=(x 'y z'); none=(); f() { echo "$1-$#"; }
"""
VALUES = [
    *("plain", "$a", "${a}", '"$b"', "'$a'", r"\$a", r'"\$a \"q\""', "a\\ b", "$'q'", "$e", "''"),
    *("${e:-d}", "${e-d}", "${a:+set}", "${e:+set}", "${unset:-${a}x}", '"${unset:-[1, 2]}"'),
    *("${unset:-['a','b']}", "${#a}", "${#list[@]}", "${list[0]}", '"${list[1]}"', '"${list[*]}"'),
    *("${p%.*}", "${p%%.*}", "${p#*/}", "${p##*/}", "${p/sub/x}", "${a^^}", "${a:1:1}", "[1,2]"),
    *("$((n * 2 + 1))", "$(( (n + 1) / 2 ))", "$((-7 / 2))", "$((n > 3 ? 1 : 0))", "$((2**n % 5))"),
    *("$(echo $a)", '"$(f u v)"', "`echo t`", "$(basename $p)", "$(dirname $p)", "é", "x#y"),
]
STATEMENTS = [
    "a={value}",
    "a+={value}",
    "if [ $n -gt 3 ]; then a={value}; else a=no; fi",
    'if [[ -z "$e" && $p == *.zip ]]; then a=no; elif (( n > 1 )); then a={value}; fi',
    '[ -n "$e" ] && a=no || a={value}',
    "case $p in *.zip|*.tgz) a=no;; dir/*) a={value};; *) a=no;; esac",
    "for i in 1 2; do more+=(s.k$i={value}); done",
    "more+=(\n  # don't\n  s.m={value}\n)",
    "g() {{ local a=no; n=$1; }}; g 4",
    'declare -A t=([k]={value}); t[j]=no; a="${{t[k]}}${{t[none]}}"',
    'declare -A u; u[s.u]=1; for k in "${{!u[@]}}"; do more+=("$k=${{u[$k]}}"); done',
    'for i in "${{!list[@]}}"; do more+=("s.i$i=${{list[$i]}}"); done',
    "(a=no)",
    "n=4 a={value} # both\necho",
    ": ${{unset:=given}}; a=$unset; unset unset",
    "cat > /dev/null <<EOF\nDon't s.x=1 $a\nEOF",
    "# a=no \\",
    "echo s.echoed=1 > /dev/null",
]
JOINTS = [" ", " \\\n  ", "\t\\\n"]
BREAKS = [" \\\n  # note\n  ", "\n  ", " \\\n\n  ", " \\ \n  ", " # note \\\n  "]
WRAPPERS = [
    lambda code: code,
    lambda code: f"bash -c {shlex.quote(code)}",
    lambda code: f"eval {shlex.quote(code)}",
    lambda code: f"bash <<'END'\n{code}\nEND",
    lambda code: f"main() {{\n{code}\n}}\nmain",
]


def script(chance):
    def value():
        return "-".join(chance.choices(VALUES, k=chance.randint(1, 2)))

    lines = [chance.choice(STATEMENTS).format(value=value()) for _ in range(chance.randint(0, 4))]
    command = "X=1 python3 -m pkg.main s.first=1"
    for index in range(chance.randint(1, 6)):
        joint = chance.choice(BREAKS if chance.random() < 0.08 else JOINTS)
        command += f"{joint}s.v{index}=v{value()}"
    command += chance.choice(["", ' "${more[@]}" "${none[@]}"', " 2>&1 s.last=1", " | cat"])
    return chance.choice(WRAPPERS)("\n".join([PREAMBLE, *lines, command]))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 4))))
def test_the_program_gets_what_bash_gives_it(seed, tmp_path):
    stub = tmp_path / "python3"
    stub.write_text("#!/bin/sh\nprintf '%s\\0' \"$@\" > arguments\n")
    stub.chmod(0o755)
    chance = random.Random(seed)
    for text in (script(chance) for _ in range(25)):
        environment = {"PATH": f"{tmp_path}:/usr/bin:/bin", "LC_ALL": "C.UTF-8"}
        subprocess.run(["bash", "-c", text], cwd=tmp_path, env=environment, capture_output=True)
        given = (tmp_path / "arguments").read_text().split("\0")
        (tmp_path / "arguments").unlink()
        expected = [argument for argument in given if argument.startswith("s.")]
        reading = read(text)
        assert [setting.text for setting in reading.settings] == expected, json.dumps(text)
        assert all(setting.is_known and not setting.is_conditional for setting in reading.settings)
        assert not {"syntax", "not_parsed"} & {gap.kind for gap in reading.gaps}, text
