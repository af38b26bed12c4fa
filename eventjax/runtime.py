"""Process-wide set-up. Importing eventjax changes nothing; training and loading call this."""

import contextlib
import ctypes
import os
import platform
from typing import Any

from eventjax.cache import cache_folder

MAX_CPU_DEVICES = 8  # more would leave each too few rows; XLA's own threads use further cores


def start_jax() -> None:
    """Gives JAX a device for each core and a compilation cache, unless the user has chosen."""
    import jax

    chosen = "xla_force_host_platform_device_count" in os.environ.get("XLA_FLAGS", "")
    if jax.config.values["jax_num_cpu_devices"] < 0 and not chosen:
        affinity = getattr(os, "sched_getaffinity", None)
        cores = len(affinity(0)) if affinity else os.cpu_count() or 1
        with contextlib.suppress(RuntimeError):  # JAX is running already, on the devices it has
            jax.config.update("jax_num_cpu_devices", min(cores, MAX_CPU_DEVICES))
    if not jax.config.values["jax_compilation_cache_dir"]:
        jax.config.update("jax_compilation_cache_dir", str(cache_folder("compiled")))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.1)
        _drop_unreadable_programs()


def _drop_unreadable_programs() -> None:
    """JAX never writes over a cache entry, so one cut short would be compiled in every run."""
    from jax._src import compilation_cache as cache  # JAX has no public way to learn the entry

    read = cache.get_executable_and_time

    def read_or_drop(key: str, *arguments: Any, **options: Any) -> Any:
        try:
            return read(key, *arguments, **options)
        except Exception:  # each decompressor, and XLA, has errors of its own
            entries = list(cache_folder("compiled").glob(f"{key}-*"))
            if not entries:
                raise
            for entry in entries:
                entry.unlink(missing_ok=True)
            return None, None

    cache.get_executable_and_time = read_or_drop  # type: ignore[assignment]


def keep_freed_memory() -> None:
    """Stops glibc from returning XLA's temporaries to the system at every step.

    Faulting them in again slows a CPU step. This holds for the whole process and cannot be
    undone, so the command line calls it, and a Python program may.
    """
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, arena_max = -1, -3, -8
        for option, value in (trim_threshold, 2**31 - 1), (mmap_threshold, 2**30), (arena_max, 1):
            ctypes.CDLL(None).mallopt(option, value)
