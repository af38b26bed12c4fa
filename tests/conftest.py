import gc
import os
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import eventjax
from eventjax.config import resolve
from eventjax.corpora.splits import load_splits
from tests.encoder_fixture import tiny_encoder  # noqa: F401

HAS_GENSIM = sys.version_info < (3, 14)  # as in pyproject.toml
collect_ignore = (
    [] if HAS_GENSIM else ["features/test_fasttext.py", "features/test_vector_files.py"]
)


def pytest_configure(config):
    """Two CPU devices on any machine, and one compilation cache that is not the user's.

    The models are tiny, so most of the time goes to tracing and compiling them.
    """
    os.environ.setdefault("JAX_NUM_CPU_DEVICES", "2")
    os.environ["EVENTJAX_CACHE"] = str(config.rootpath / ".pytest_cache" / "eventjax")
    flags = "--xla_backend_optimization_level=0"
    if version("jaxlib").startswith("0.10."):  # it halves compiling; later ones lack the flag
        flags += " --xla_cpu_use_fusion_emitters=false"
    os.environ.setdefault("XLA_FLAGS", flags)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin
    gc.set_threshold(100_000)  # tracing makes millions of objects, and few are garbage


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Skips a test that needs gensim on a Python that has none."""
    if call.excinfo and not HAS_GENSIM and "needs gensim" in str(call.excinfo.value):
        call.excinfo = pytest.CallInfo.from_call(lambda: pytest.skip("no gensim"), "call").excinfo
    return (yield)


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora, which cannot be part of the repository."""
    folder = os.environ.get("EVENTJAX_TEST_DATA")
    if not folder:
        pytest.skip("EVENTJAX_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def tiny():
    """Shrinks a real config until it trains on the sample in a second or two."""

    def shrink(name, **changes):
        config = eventjax.load_config(name)
        small = {"layers": min(config.layers, 2), "hidden": 12, "word_size": 12, "filters": 4}
        small |= {"sentence_hidden": 6, "characters": min(config.characters, 6), "epochs": 3}
        small |= {"warmup_steps": 0, "batch_tokens": 400, "learning_rate": 0.02}
        small |= {"averaging": min(config.averaging, 0.8), "predicate_epochs": 0, "end_epochs": 0}
        small |= {"word_path": min(config.word_path, 16)}
        config.update(changes)
        taken = resolve(config).in_effect  # a value that does nothing is refused
        config.update({k: v for k, v in small.items() if k in taken and k not in changes})
        return config

    return shrink


@pytest.fixture(scope="session")
def roles(tiny, tmp_path_factory):
    """The workdir of a small role model. Tests must not change it."""
    workdir = tmp_path_factory.mktemp("roles")
    eventjax.train(tiny("db_lstm8", epochs=6, predicate_epochs=5), workdir)
    return workdir


@pytest.fixture(scope="session")
def sample():
    return load_splits("sample", seed=0)
