import inspect
import subprocess
import sys

import pytest

import daifugo_sim as ds
from daifugo_sim import cli

FOUR = "greedy greedy random random"


def as_sequence(default):
    """A repeatable option's default is a tuple, where a function's may be None or one item."""
    return () if default is None else (default,) if isinstance(default, str) else tuple(default)


@pytest.mark.parametrize("name", sorted({*cli.daifugo.commands} - {"positions"}))
def test_a_command_has_the_defaults_of_its_function(name):
    command = cli.daifugo.commands[name]
    parameters = inspect.signature(getattr(ds, name)).parameters
    settings = cli.daifugo.context_settings | {"resilient_parsing": True}
    given = command.make_context(name, [], **settings).params
    for option in command.params:
        is_optional = option.param_type_name == "option" and not option.required
        if is_optional and option.name not in ("format_", "plot", "html") and name != "rules":
            default = parameters[option.name].default
            expected = as_sequence(default) if option.multiple else default
            assert given[option.name] == expected, option.name


@pytest.mark.parametrize("name", ["", *cli.daifugo.commands])
def test_help_fits_the_screen(daifugo, name):
    status, out, _ = daifugo(f"{name} {'--help' if name == 'join' else '-h'}")
    assert status == 0
    assert out.startswith(f"Usage: daifugo {name}")
    assert max(map(len, out.splitlines())) <= 80


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "daifugo_sim", "--help"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"numba", "numpy", "pandas", "rich"}


def test_the_version(daifugo):
    assert daifugo("--version") == (0, f"daifugo-sim, version {ds.__version__}\n", "")


def test_no_command_shows_the_help_as_bad_usage(daifugo):
    assert daifugo("") == (2, "", daifugo("--help").out)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulat", "simulat"),
        (f"simulate {FOUR} --matchs 5", "--matches"),
        (f"simulate {FOUR} -n lots", "1M"),
        (f"simulate {FOUR} -n 0", "not 0"),
        (f"simulate {FOUR} -n 1e30", "must be from 1 to"),
        (f"simulate {FOUR} --seed -1", "seed"),
        (f"simulate {FOUR} --hands 0", "hands"),
        (f"simulate {FOUR} --threads 0", "threads"),
        (f"simulate {FOUR} --rule jackback", "jack-back"),
        (f"simulate {FOUR} --seats fix", "fixed"),
        (f"simulate {FOUR} --format xml", "csv"),
        ("simulate greedy greedy", "not 2"),
        ("simulate greedy greedy greedy gredy", "Did you mean greedy"),
        ("moves", "--hand"),
    ],
)
def test_bad_input_is_one_line_and_status_2(daifugo, line, cause):
    status, out, err = daifugo(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("Error: ")
    assert cause in err


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (ds.InputError("Bad."), 2, "Error: Bad."),
        (ds.RunError("Broke."), 1, "Error: Broke."),
        (OSError(28, "No space left"), 1, "No space left"),
        (MemoryError(), 1, "not enough memory"),
        (KeyboardInterrupt(), 130, "Interrupted."),
        (ds.Interrupted(None), 130, "Interrupted."),
    ],
)
def test_exit_statuses(daifugo, monkeypatch, error, status, words):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(ds, "simulate", fail)
    ran = daifugo(f"simulate {FOUR}")
    assert (ran.status, ran.out) == (status, "")
    assert words in ran.err


EXITING = """
import atexit, gc, daifugo_sim.cli
before = gc.get_freeze_count()
atexit.register(lambda: print(gc.get_freeze_count() > before + 1000))
daifugo_sim.cli.main()
"""


def test_the_last_collections_are_skipped_unless_a_users_code_has_run(tmp_path):
    def skips(*arguments):
        command = [sys.executable, "-c", EXITING, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.split()[-1]

    (tmp_path / "mine.py").touch()
    assert skips("--version") == b"True"
    assert skips("replay", "mine.py:absent", "greedy", "greedy", "greedy", "--seed=1") == b"False"


def test_the_process_exits_with_the_commands_status():
    ran = subprocess.run([sys.executable, "-m", "daifugo_sim", "moves"], capture_output=True)
    assert (ran.returncode, ran.stdout) == (2, b"")


def test_two_wide_columns_of_text_share_the_screen(daifugo):
    lines = daifugo("strategies").out.splitlines()
    assert max(map(len, lines)) <= 80
    assert len(lines) < 16
