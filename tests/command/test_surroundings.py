"""The command among other things: Ctrl+C, a second run, and the reader's files and settings."""

import ctypes
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from small_book import TOC, contents, write

from lossbook.cli import main

COMMAND = [sys.executable, "-m", "lossbook"]
# Says that it has begun, and then runs until it is let go, deaf to any polite request to stop.
WAITING_CELL = """import os, pathlib, signal, time
signal.signal(signal.SIGINT, signal.SIG_IGN)
pathlib.Path("begun").touch()
while not os.path.exists("go"):
    time.sleep(0.05)"""
PATIENCE_SECONDS = 300
WINDOWS = sys.platform == "win32"
# On Windows only a process that has joined a console can press Ctrl+C in it.
CTRL_C_IN_CONSOLE = """import ctypes, sys
windows = ctypes.windll.kernel32
windows.FreeConsole()
assert windows.AttachConsole(int(sys.argv[1]))
windows.SetConsoleCtrlHandler(None, True)
assert windows.GenerateConsoleCtrlEvent(0, 0)"""


@pytest.fixture
def start(book, tmp_path, monkeypatch):
    """Start the command in a process group or console of its own, as a shell does."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    started = []

    def start_(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        # A test run in the background ignores Ctrl+C, and would pass that on.
        if WINDOWS:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
            options["creationflags"] = subprocess.CREATE_NO_WINDOW
        else:
            options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
            options["start_new_session"] = True
        started.append(subprocess.Popen([*COMMAND, *arguments], **pipes, **options))
        return started[-1]

    yield start_
    for process in started:
        process.terminate()
        process.wait()
        process.stdout.close()


def wait_for(file, process):
    while not file.exists():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.05)


def read_until(text, process):
    assert any(text in line for line in process.stdout), f"The command never said {text!r}."


def press_ctrl_c(process):
    """Return the exit status, and the processes that the command left behind."""
    family = psutil.Process(process.pid).children(recursive=True)
    children = [child for child in family if child.name() != "conhost.exe"]  # Windows's console
    assert children
    if WINDOWS:
        subprocess.run([sys.executable, "-c", CTRL_C_IN_CONSOLE, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=PATIENCE_SECONDS)[0]
    return process.returncode, [child for child in children if child.is_running()]


@pytest.mark.parametrize("command", ["build", "outputs"])
def test_the_first_ctrl_c_stops_the_command_and_its_kernels(start, welcome, command):
    before = write(welcome, WAITING_CELL).read_bytes()
    process = start(command)
    wait_for(welcome.with_name("begun"), process)
    assert press_ctrl_c(process) == (130, [])
    assert welcome.read_bytes() == before


def test_the_first_ctrl_c_stops_the_lab(start):
    # JupyterLab asks before it stops only in a terminal, and never on Windows.
    keyboard, terminal = reversed(os.pipe()) if WINDOWS else os.openpty()
    process = start("lab", "--no-browser", "--ip=127.0.0.1", "--port=0", stdin=terminal)
    read_until("Use Control-C", process)
    assert press_ctrl_c(process) == (0, [])
    os.close(keyboard)
    os.close(terminal)


def test_a_second_build_waits_for_the_first(start, book, welcome):
    write(welcome, WAITING_CELL, "print(111 * 111)")
    first = start("build")
    wait_for(welcome.with_name("begun"), first)
    write(welcome, "print(222 * 222)")
    second = start("build")
    read_until("Waiting for another", second)
    welcome.with_name("go").touch()
    assert [first.wait(), second.wait()] == [0, 0]
    assert "49284" in (book / "_build/html/book/welcome.html").read_text(encoding="utf-8")


def test_a_rebuild_removes_its_own_stale_files_and_no_others(book, welcome):
    build = book / "_build"
    assert main(["build"]) == 0
    assert (build / "html/book/heavy.html").exists()
    theirs = ["html/.git/HEAD", "html/CNAME", "html/book/notes.html", "source/notes", "latex/a.tex"]
    theirs.append("source/book/heavy.ipynb")  # Ours at first, but then edited.
    for name in theirs:
        (build / name).parent.mkdir(exist_ok=True)
        (build / name).write_text("mine")
    (book / "_toc.yml").write_text(TOC.replace("heavy", "light"))
    (book / "book/heavy.ipynb").rename(book / "book/light.ipynb")
    assert main(["build"]) == 0
    assert [path.name for path in (build / "html").rglob("heavy*")] == []
    assert (build / "html/book/light.html").exists()
    assert {(build / name).read_text() for name in theirs} == {"mine"}

    site = contents(build / "html")
    write(welcome, "1 / 0")
    assert main(["build"]) == 1
    assert contents(build / "html") == site


def test_the_readers_settings_and_code_page_change_nothing(start, book, tmp_path, monkeypatch):
    home = tmp_path / "home"
    settings = {
        home / "mpl/matplotlibrc": "savefig.frameon: True\nlines.linewidth: 9",
        home / "mpl/stylelib/mine.mplstyle": "no.such.key: 1",
        home / "named-rc": "lines.linewidth: 8",
        home / "ipython/profile_default/startup/mine.py": "habit = 1",
        home / "ipython/profile_default/ipython_config.py": (
            "c.InteractiveShellApp.exec_lines = ['habit = 2']"
        ),
        home / "startup.py": "habit = 3",
        book / "matplotlibrc": "savefig.frameon: True",
    }
    for file, text in settings.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    environment = os.environ | {
        "MPLCONFIGDIR": str(home / "mpl"),
        "MATPLOTLIBRC": str(home / "named-rc"),
        "MPLBACKEND": "no-such-backend",
        "IPYTHONDIR": str(home / "ipython"),
        "PYTHONSTARTUP": str(home / "startup.py"),
        "PYTHONOPTIMIZE": "1",
        "PYTHONIOENCODING": "cp1252",
        "PYTHONUTF8": "0",
    }
    write(
        book / "book/welcome.ipynb",
        "import matplotlib.pyplot as plt\nline, = plt.plot([0, 1])\nplt.close()",
        "inline = 'inline' in plt.get_backend()",
        "print('损失', line.get_linewidth(), 'habit' in dir(), __debug__, inline)",
    )
    monkeypatch.chdir(tmp_path)  # Windows will not rename the current folder.
    root = book.rename(tmp_path / "损失")
    process = start("build", cwd=root, env=environment)
    report = process.communicate()[0]
    assert process.returncode == 0, report
    assert "frameon" not in report
    page = (root / "_build/html/book/welcome.html").read_text(encoding="utf-8")
    assert "损失 1.5 False True True" in page


def test_homework_is_a_command(capsys, tmp_path):
    assert main(["homework", "99.9", "--output", str(tmp_path)]) == 1
    assert "99" in capsys.readouterr().err
