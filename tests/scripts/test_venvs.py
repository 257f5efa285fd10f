import pytest

from scripts import venvs


class Installer:
    """Stands in for venv and pip, and keeps the names of the modules that were run."""

    def __init__(self):
        self.steps, self.status = [], {}

    def __call__(self, command, **_):
        self.steps.append(command[2])
        if command[2] == "venv":
            for python in ("bin/python", "Scripts/python.exe"):
                path = venvs.Path(command[-1], python)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch()
        if isinstance(status := self.status.pop(command[2], 0), BaseException):
            raise status
        return status

    def steps_to_prepare(self):
        self.steps = []
        assert venvs.prepare("run", "plot").exists()
        return self.steps


@pytest.fixture
def installer(tmp_path, monkeypatch):
    (tmp_path / "clone").mkdir()
    (tmp_path / "clone" / "pyproject.toml").write_text("one")
    monkeypatch.setattr(venvs, "ROOT", tmp_path / "clone")
    monkeypatch.setattr(venvs.subprocess, "call", installer := Installer())
    return installer


def test_an_environment_is_reused_until_the_project_file_changes(installer):
    assert installer.steps_to_prepare() == ["venv", "pip"]
    assert installer.steps_to_prepare() == []
    (venvs.ROOT / "pyproject.toml").write_text("two")
    assert installer.steps_to_prepare() == ["pip"]
    assert installer.steps_to_prepare() == []


@pytest.mark.parametrize("step", ["venv", "pip"])
@pytest.mark.parametrize(("fault", "exit_"), [(KeyboardInterrupt(), "130"), (1, "install failed")])
def test_an_unfinished_install_starts_again(installer, step, fault, exit_):
    installer.status[step] = fault
    with pytest.raises(SystemExit, match=exit_):
        venvs.run_in("run", "plot")
    assert installer.steps_to_prepare() == ["venv", "pip"]


def test_a_moved_clone_or_a_lost_python_gets_a_new_environment(installer, tmp_path):
    venvs.prepare("run", "plot").unlink()
    assert installer.steps_to_prepare() == ["venv", "pip"]
    venvs.ROOT = venvs.ROOT.rename(tmp_path / "moved")
    assert installer.steps_to_prepare() == ["venv", "pip"]


def test_on_windows_it_waits_for_the_command_and_passes_on_its_status(installer, monkeypatch):
    monkeypatch.setattr(venvs.signal, "signal", lambda *_: None)
    installer.status["daifugo_sim"] = 2
    with monkeypatch.context() as patch:
        patch.setattr(venvs.sys, "platform", "win32")
        python = venvs.prepare("run", "plot")
        with pytest.raises(SystemExit, match="2"):
            venvs.run_in("run", "plot", "-m", "daifugo_sim")
    assert python.parts[-2:] == ("Scripts", "python.exe")
