"""Killed processes, full disks, and text that is not fit for a terminal."""

import json
import logging
import os
import subprocess
import sys

import pytest

from eventjax import workdir
from eventjax.errors import UserError
from eventjax.main import main
from eventjax.saving import replacing

WRITER = """
import pathlib, sys
from eventjax.saving import replacing
with replacing(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    print(flush=True)
    sys.stdin.read()
"""
COMPILER = """
import jax
from eventjax.runtime import start_jax
start_jax()
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
jax.jit(lambda x: x + 1)(1)
"""


@pytest.mark.parametrize("next_run", ["writes", "trains"])
def test_drafts_are_removed_once_their_process_is_dead(next_run, tmp_path):
    def drafts_after_next_run():
        if next_run == "writes":
            with replacing(folder / "b") as draft:
                draft.touch()
        else:
            with workdir.opened(tmp_path):
                pass
        return len(list(folder.glob(".eventjax-*")))

    (folder := tmp_path / "model").mkdir()
    command = [sys.executable, "-c", WRITER, folder / "a"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        assert drafts_after_next_run() == 1
        writer.kill()
    assert drafts_after_next_run() == 0


def test_a_compiled_program_that_was_cut_short_is_written_again(tmp_path):
    def run():
        environment = os.environ | {"EVENTJAX_CACHE": str(tmp_path)}
        environment.pop("JAX_COMPILATION_CACHE_DIR", None)
        subprocess.run(
            [sys.executable, "-Werror::UserWarning", "-c", COMPILER], env=environment, check=True
        )

    run()
    (entry,) = (tmp_path / "compiled").glob("*lambda*-cache")
    os.truncate(entry, 50)
    run()
    assert entry.stat().st_size > 50


def test_an_error_is_one_short_line_of_text():
    message = str(UserError(f"a.txt: {'rain ' * 100_000} and \x1b[2J\n\x9b are bad. Remove them."))
    assert message.startswith("a.txt: rain") and len(message) < 1100
    assert message.endswith(r"and \x1b[2J \x9b are bad. Remove them.")


@pytest.mark.parametrize("set_up", ["", "logging.basicConfig(format='%(message)s')"])
def test_a_python_program_is_shown_escape_codes_as_text_once(set_up):
    warn = "logging.getLogger('eventjax.runs').warning('No %s.', 'A\\x1b[31m')"
    program = f"import logging, eventjax.errors\n{set_up}\n{warn}"
    shown = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert shown.stderr == "No A\\x1b[31m.\n"


def test_the_command_line_shows_escape_codes_as_text(tmp_path, capsys):
    assert main(["convert", str(tmp_path / "\x1b[2J.txt")]) == 1
    logging.getLogger("eventjax.runs").info("Unseen: \x1b]0;title\x07")
    shown = capsys.readouterr().err
    assert "\x1b" not in shown and r"\x1b[2J.txt" in shown and r"\x1b]0;title\x07" in shown


@pytest.mark.parametrize("unit", ["x", "é\u0301", "www.a/", "1,"])
@pytest.mark.parametrize("name", ["long.txt", "long.jsonl"])
def test_an_endless_word_is_refused(unit, name, tmp_path, capsys):
    text = f"Rain fell on {unit * (300_000 // len(unit))} today."
    (tmp_path / name).write_text(text if name == "long.txt" else json.dumps({"text": text}))
    assert main(["convert", str(tmp_path / name)]) == 1
    message = capsys.readouterr().err
    assert "has over 100,000 characters" in message and len(message) < 400
