"""A run's folder: who may write to it, and whether it holds this run or another."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from eventjax import hosts, migrations
from eventjax.buckets import Bucket, is_remote, local_home
from eventjax.components import Config
from eventjax.errors import UserError
from eventjax.saving import remove_dead_drafts, replacing

MODEL = "model"  # the folder that holds all that prediction needs
MANIFEST, WEIGHTS = "model.json", "weights.npz"  # in it
FINDERS = ("predicates", "ends")  # in the workdir and in MODEL: the same things of a finder
_OURS = (
    *FINDERS,
    "config.json",
    "metrics.json",
    "history.jsonl",
    "report.html",
    "checkpoints",
    "tensorboard",
)

# These may change between two parts of a run. Of the paths, what they hold is compared instead.
_FREE = {
    *(
        "epochs",
        "predicate_epochs",
        "end_epochs",
        "rounds",
        "patience",
        "max_minutes",
        "save_minutes",
    ),
    "precision",
}
_PATHS = {
    "data",
    "format",
    "label_column",
    "span_layer",
    "vectors",
    "encoder",
    "encoder_layers",
    "pool",
}

_publish: ContextVar[Callable[[], None]] = ContextVar("publish", default=lambda: None)


@contextmanager
def opened(address: str | Path) -> Iterator[Path]:
    """The folder to train in: the workdir itself, or a copy if it is a bucket's or host 0's."""
    bucket, host = Bucket(str(address)) if is_remote(address) else None, hosts.index()
    original = Path(address).expanduser()
    folder = local_home(address) / f"host{host}" if bucket or host else original
    with locked(folder, address), ExitStack() as cleanup:
        remove_dead_drafts(folder, "**/")
        if folder != original:
            folder /= "copy"
            shutil.rmtree(folder, ignore_errors=True)  # what a stopped run left
            folder.mkdir()
            cleanup.callback(shutil.rmtree, folder)
        if bucket:
            _fetch_run(bucket, folder, address)
        elif host and (original / "run.json").exists():
            shutil.copytree(original, folder, dirs_exist_ok=True)
        hosts.wait()  # host 0 changes nothing until all have their copies
        if bucket and not host:
            cleanup.callback(_publish.reset, _publish.set(lambda: bucket.send(folder)))
        try:
            yield folder
        except UserError as error:
            raise UserError(str(error).replace(str(folder), str(address))) from error.__cause__
        publish()
        hosts.wait()


def publish() -> None:
    """Brings the bucket up to date, if the open workdir is in one."""
    _publish.get()()


def _fetch_run(bucket: Bucket, folder: Path, address: str | Path) -> None:
    names = bucket.files()
    if names and "run.json" not in names:
        raise UserError(f"{address} is not a run's, and has a {min(names)}. Give a new --workdir.")
    bucket.fetch(names, folder)


@contextmanager
def locked(workdir: Path, name: object = None) -> Iterator[None]:
    """Keeps other runs out. The system drops the lock with the process, however that ends."""
    from filelock import FileLock, Timeout

    if workdir.exists() and not workdir.is_dir():
        raise UserError(f"The workdir {workdir} is a file. Give a folder, new or empty.")
    workdir.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(workdir / ".lock").acquire(timeout=0)
    except Timeout:
        raise UserError(
            f"Another run is using {name or workdir}. Wait for it, or give another --workdir."
        ) from None
    with held:
        yield


def claim(workdir: Path, config: Config, contents: dict[str, str]) -> bool:
    """Records the run, unless the workdir holds another. Returns whether this one resumes.

    `contents` has a fingerprint of each input: the data, the vectors.
    """
    settings = config.resolved
    resumes = any(path.name.isdigit() for path in workdir.glob("checkpoints/*"))
    remedy = "Give another --workdir; --config.init_from can start it from this one's weights."
    if not (workdir / "run.json").exists():
        if taken := [name for name in (*_OURS, MODEL) if (workdir / name).exists()]:
            raise UserError(
                f"{workdir} is not a run's, and has a {taken[0]}. Give a new --workdir."
            )
    elif resumes or any(workdir.glob("*/checkpoints/*")):
        run = read_record(workdir / "run.json")
        for name, fingerprint in contents.items():
            if run["contents"].get(name, "") != fingerprint:
                was = run["settings"].get(name) or ", ".join(config.outside) or "none"
                raise UserError(
                    f"{workdir} holds a run on other {name} ({was}): what is read now is not what "
                    f"it was trained on. {remedy}"
                )
        for name in sorted(config.in_effect.keys() - _FREE - _PATHS):
            if (was := run["settings"].get(name, config.defaults[name])) != config[name]:
                raise UserError(
                    f"{workdir} holds a run with {name}={was!r}, not {config[name]!r}. {remedy}"
                )
    if not resumes and (workdir / MODEL / WEIGHTS).exists():
        raise UserError(f"{workdir} holds a model, but no checkpoint to resume from. {remedy}")
    placeless = {name: config[name] for name in settings if name not in (*_PATHS, "init_from")}
    hosts.require_same((contents, placeless), "run")
    write_record(workdir / "run.json", contents=contents, settings=settings)
    write_json(workdir / "config.json", config.in_effect)
    publish()
    return resumes


def stored_settings(address: str | Path) -> dict[str, Any]:
    """Those of the run in a local workdir, if it holds one."""
    path = Path(address).expanduser() / "run.json"
    return read_record(path)["settings"] if path.is_file() else {}


def write_record(path: Path, **fields: Any) -> None:
    """A run.json or a model's manifest, which state their format."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_json(path, {"format_version": migrations.FORMAT_VERSION, **fields})


def read_record(path: Path) -> dict[str, Any]:
    return migrations.upgrade(read_json(path), path)


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(value, indent=1) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise damaged(path, error) from None


def damaged(path: Path, error: object) -> UserError:
    return UserError(f"{path} is missing or damaged ({error}). Copy the whole workdir again.")
