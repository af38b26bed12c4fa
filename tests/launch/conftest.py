"""A small clone to launch from, and a fake cloud. PATH holds no real gcloud, pip or eventjax."""

import json
import runpy
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
FAKE = runpy.run_path(str(HERE / "fake_gcloud.py"))
TOOLS = "base64 bash cat cp flock git gzip mkdir mv realpath rm setsid sleep tail tar touch"
STAND_INS = {
    "python3": """
        [ "$*" = "-m pip install --quiet --target tools uv" ] || exit 9
        mkdir -p tools/bin && cp "$CLOUD/bin/fake-uv" tools/bin/uv""",
    "fake-uv": """
        [ "$1" = venv ] && exec mkdir -p venv/bin
        [ -f code/pyproject.toml ] && [ "${*: -1}" = './code[tpu]' ] || exit 9
        . "$CLOUD/install.sh"
        cp "$CLOUD/bin/fake-eventjax" venv/bin/eventjax""",
    "fake-eventjax": """
        worker=${HOME##*worker}
        trap 'sleep 0.1; touch "$HOME/saved"; echo saved; exit 143' TERM
        printf '%s\\0' "$EVENTJAX_HOSTS" "$@" >>"$HOME/arguments"
        hold() { echo holding; until [ -e "$CLOUD/go" ]; do sleep 0.05; done; }
        . "$CLOUD/train.sh" """,
}
WAITS = {"POLL": 0.01, "VERDICT": 0.2, "SAVE": 30, "SILENCE": 30, "DELETION": 30, "IDLE": 60}


class Cloud:
    def __init__(self, folder):
        self.folder, self.clone, self.launchers = folder / "cloud", folder / "clone", []
        bin = self.folder / "bin"
        bin.mkdir(parents=True)
        for tool in TOOLS.split():
            (bin / tool).symlink_to(shutil.which(tool))
        scripts = {name: f"#!{bin}/bash\n{text}\n" for name, text in STAND_INS.items()}
        scripts["gcloud"] = f"#!{sys.executable} -IS\n{(HERE / 'fake_gcloud.py').read_text()}"
        for name, text in scripts.items():
            (bin / name).write_text(text)
            (bin / name).chmod(0o755)
        (self.folder / "cloud.json").write_text(
            json.dumps({"request": None, "made": 0, "calls": []})
        )
        self.behave(install="", train="echo trained")
        self.environment = {"PATH": str(bin), "CLOUD": str(self.folder), "HOME": str(folder)}
        self.environment["TMPDIR"] = str(folder)

        shutil.copytree(ROOT / "launch", self.clone / "launch")
        for name in [
            "eventjax/__init__.py",
            "eventjax/errors.py",
            "eventjax/messages.py",
            "eventjax/display.py",
            "configs/db_lstm8.py",
        ]:
            self.write(name, (ROOT / name).read_text())
        self.write("pyproject.toml", "")
        self.write(".gitignore", "__pycache__/\nignored/\n")
        self.git("init", "-q")

    def git(self, *words):
        subprocess.run(["git", *words], cwd=self.clone, env=self.environment, check=True)

    def write(self, name, text="text"):
        path = self.clone / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def behave(self, **scripts):
        for step, text in scripts.items():
            (self.folder / f"{step}.sh").write_text(text)

    def __getitem__(self, key):
        with FAKE["opened"](self.folder) as cloud:
            return cloud[key]

    def set(self, **changes):
        with FAKE["opened"](self.folder) as cloud:
            cloud.update(changes)

    def crash(self, **changes):
        """Kills the workers' processes, and changes the request."""
        with FAKE["opened"](self.folder) as cloud:
            FAKE["kill_workers"](self.folder)
            cloud["request"].update(changes)

    def release(self):
        (self.folder / "go").touch()

    def home(self, worker=0, tpu=1):
        return self.folder / f"tpu{tpu}" / f"worker{worker}"

    def arguments(self, worker=0, tpu=1):
        return (self.home(worker, tpu) / "arguments").read_bytes().decode().split("\0")[:-1]

    def start(self, verb, *words, name="roles", **waits):
        log = self.folder / f"launcher{len(self.launchers)}"
        program = (
            f"import runpy, launch.waits; vars(launch.waits).update({WAITS | waits});"
            "runpy.run_module('launch', run_name='__main__')"
        )
        with open(f"{log}.out", "w") as out, open(f"{log}.err", "w") as err:
            process = subprocess.Popen(
                [sys.executable, "-S", "-c", program, verb, name, "--zone=us-west4-a", *words],
                cwd=self.clone,
                env=self.environment,
                stdout=out,
                stderr=err,
            )
        self.launchers.append(Launcher(process, log))
        return self.launchers[-1]

    def run(self, *words, options=(), pod=False, **settings):
        accelerator = "--accelerator=" + ("v4-16" if pod else "v5litepod-8")
        options = [accelerator, "--spot", "--workdir=gs://bucket/run", *options]
        return self.start("run", *options, "--", *(words or ["--config", "db_lstm8"]), **settings)

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)


class Launcher:
    def __init__(self, process, log):
        self.process, self.log = process, log

    @property
    def out(self):
        return self.log.with_suffix(".out").read_text()

    @property
    def err(self):
        return self.log.with_suffix(".err").read_text()

    def until(self, text, times=1):
        def seen():
            return (self.out + self.err).count(text) >= times

        Cloud.until(lambda: self.process.poll() is not None or seen())
        assert seen(), self.err
        return self

    def wait(self):
        status = self.process.wait(60)
        assert "Traceback" not in self.err, self.err
        return status


@pytest.fixture
def cloud(tmp_path):
    if sys.platform != "linux":
        pytest.skip("the worker script needs Linux")
    cloud = Cloud(tmp_path)
    yield cloud
    for launcher in cloud.launchers:
        launcher.process.kill()
        launcher.process.wait()
    FAKE["kill_workers"](cloud.folder)
