import random
import shlex

import pytest

from promoter.rules.program_runs import Runs
from promoter.rules.shell_commands import split

PIECES = [
    *"a b \\ ' \" ` $ $( $(( ${ $' ( ) (( )) { } [[ ]] ; ;; & && | < > << <<- <<<".split(),
    *"<( # = a=(".split(),
    *"case in esac for do done function time cd eval sudo bash -c - END é \ud800 \0".split(" "),
    *(" ", " ", " ", "\t", "\n", "\nEND\n"),
]
# Each runs what is put in it, and no other program.
SETTINGS = [
    "( {} )",
    "{{ {}; }} 2>&1",
    "A=$( {} )",
    'A="x $( {} ) y"',
    "A=${{B:-$( {} )}}",
    "A=(x $( {} ))",
    "if [[ a < b && ( c ) ]]; then {}; fi",
    "for x in a b; do {}; done > out",
    "while (( 1 << 2 )); do {}; done",
    "case $x in a|b) ;; (c) {};; esac",
    "f() {{ {}; }}",
    "# it's a comment\n{}",
    "<<'END'\nit's $(text)\nEND\n{}",
]


def words(script):
    return [command.words for command in split(script)]


def noise(chance, most):
    return "".join(chance.choices(PIECES, k=chance.randrange(most)))


def script_and_commands(chance, depth):
    if not depth:
        command = ["run", *(noise(chance, 5) for _ in range(chance.randrange(4)))]
        return chance.choice(["", "A=1 ", "2>log "]) + shlex.join(command), [command]
    parts = [script_and_commands(chance, chance.randrange(depth)) for _ in range(2)]
    joined = chance.choice(["; ", " && ", "||", " | ", "\n", " & "]).join(one for one, _ in parts)
    return chance.choice(SETTINGS).format(joined), [one for _, some in parts for one in some]


@pytest.mark.parametrize("seed", range(5))
def test_a_built_script_gives_back_its_commands(seed):
    chance = random.Random(seed)
    for _ in range(200):
        script, commands = script_and_commands(chance, 4)
        assert words(script) == commands, script


@pytest.mark.parametrize("seed", range(5))
def test_no_later_text_hides_an_earlier_command(seed):
    chance = random.Random(seed)
    for _ in range(500):
        script = f"git push\n{noise(chance, 30)}"
        first = Runs(script, "/here").all[0]
        assert (first.program, first.arguments, first.directory) == ("git", ("push",), "/here")


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("a \\\n b#c 2>&1 &>x d", [["a", "b#c", "d"]]),
        ("a $'x\\'y' \"\\\"\"", [["a", "x'y", '"']]),
        ("a <(b) `c`", [["b"], ["c"], ["a", "<(b)", "`c`"]]),
        ("a <<-END\n\t$(b)\n\tEND\nc", [["a"], ["b"], ["c"]]),
        ("A=$(a <<END\nx\nEND); b", [["a"], ["b"]]),
        ("((a) | b)", [["a"], ["b"]]),
        ("a; " + "$(" * 5000, [["a"]]),
    ],
    ids=range(7),
)
def test_corners_of_the_syntax(script, expected):
    assert words(script) == expected
