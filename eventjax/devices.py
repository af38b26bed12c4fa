"""The devices: what suits them, how rows are sharded over them, and how they are kept busy."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from eventjax import hosts
from eventjax.errors import UserError
from eventjax.layers.compute import Compute
from eventjax.packing.rows import Packing
from eventjax.runtime import start_jax

T = TypeVar("T")

AXIS = "rows"
ROWS = PartitionSpec(None, AXIS)  # arrays are [time, rows, ...]
REPLICATED = PartitionSpec()
IN_FLIGHT = 2  # CPU devices deadlock when many steps that hold a collective are queued


class Devices:
    """A mesh with one axis. Every device has all the weights and some of the rows."""

    def __init__(self, local: bool = False) -> None:
        """The devices of all hosts, or only this one's."""
        start_jax()
        devices = jax.local_devices() if local else jax.devices()
        self.mesh = Mesh(np.array(sorted(devices, key=lambda d: d.process_index)), (AXIS,))
        self.count, self._first = self.mesh.size, self.mesh.local_devices[0]
        self.hosts, self.platform = 1 if local else jax.process_count(), self._first.platform
        self.replicated = NamedSharding(self.mesh, REPLICATED)
        self._rows = NamedSharding(self.mesh, ROWS)
        if self.hosts > hosts.count():
            raise UserError(
                f"This is one of {self.hosts} hosts. Run the command on each, with "
                "EVENTJAX_HOSTS=auto in its environment."
            )

    def __str__(self) -> str:
        where = f" on {self.hosts} hosts" if self.hosts > 1 else ""
        return f"{self.count} x {self._first.device_kind}{where}"

    def own(self, packing: Packing) -> Packing:
        """The rows of a batch that this host builds."""
        each = len(packing.rows) // self.count
        first = self.mesh.devices.tolist().index(self._first) * each
        return Packing(
            packing.time, packing.rows[first : first + each * len(self.mesh.local_devices)]
        )

    def shard(self, batch: Any) -> Any:
        """The global batch, sharded by rows, of which this host holds the given ones."""
        if self.hosts == 1:
            return batch
        return jax.make_array_from_process_local_data(self._rows, batch)

    def replicate(self, arrays: Any) -> Any:
        """A copy on every device."""
        return jax.device_put(arrays, self.replicated)

    def compute(self, precision: str) -> Compute:
        """The arithmetic that suits these devices. `precision` may be "auto"."""
        # NVIDIA's cards before Ampere, generation 8, have no bfloat16 matmuls.
        old = str(getattr(self._first, "compute_capability", "")).startswith(("5.", "6.", "7."))
        if precision == "auto":
            precision = "float32" if self.platform == "cpu" or old else "bfloat16"
        cpu = self.platform == "cpu"
        # XLA's fastest CPU matmuls take no transposed left side.
        return Compute(precision, unroll=1 if cpu else 5, copy_transposed=cpu)

    def compile(self, function: Callable, outputs: Any, donate: bool = False) -> Any:
        """Jits `function(state, batch)`, which each device runs on its own rows of the batch."""
        options: dict[str, Any] = {"xla_cpu_prefer_vector_width": 512}
        if len(self.mesh.local_devices) > 1:  # every core is busy, so sharing an operation waits
            options["xla_disable_hlo_passes"] = "cpu-parallel-task-assigner"
        return jax.jit(
            jax.shard_map(
                function,
                mesh=self.mesh,
                in_specs=(REPLICATED, ROWS),
                out_specs=outputs,
                check_vma=False,
            ),
            in_shardings=(self.replicated, self._rows),
            donate_argnums=(0,) if donate else (),
            compiler_options=options if self.platform == "cpu" else None,
        )


def prefetch(results: Iterable[T]) -> Iterator[T]:
    """Yields each result a step late, so that the host prepares a batch while the device works.

    The caller must wait for what it is given: that is what bounds the steps in flight.
    """
    queue: deque[T] = deque()
    for result in results:
        queue.append(result)
        if len(queue) == IN_FLIGHT:
            yield queue.popleft()
    yield from queue
