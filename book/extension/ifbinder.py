"""Keep a reader's kernels within Binder's 2 GB, past which it kills them."""

from contextlib import suppress
from datetime import datetime
from typing import Any

import psutil
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.ioloop import PeriodicCallback
from traitlets import Float

MILLISECONDS_BETWEEN_LOOKS = 200


def memory_in_use() -> int:
    """Return the bytes held by this server and by all that it started."""
    server, total = psutil.Process(), 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


class KernelsWithinMemory(AsyncMappingKernelManager):
    """Shuts down the kernels left longest unused when the one in use needs room."""

    # The rest of the 2 GB is for what a kernel takes between two looks.
    most_bytes = Float(1.5e9, help="The memory above which kernels go.", config=True)

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        PeriodicCallback(self.make_room, MILLISECONDS_BETWEEN_LOOKS).start()

    async def make_room(self) -> None:
        while len(self) > 1 and memory_in_use() > self.most_bytes:
            unused = min(self.list_kernel_ids(), key=self.claim_to_stay)
            self.log.warning("Shutting down kernel %s to free its memory", unused)
            await self.shutdown_kernel(unused, now=True)

    def claim_to_stay(self, kernel_id: str) -> tuple[bool, datetime]:
        kernel: Any = self.get_kernel(kernel_id)
        return kernel.execution_state == "busy", kernel.last_activity
