"""Many synced writes at once. A sync waits for the disk, and those that wait together share it."""

from collections import deque
from collections.abc import Callable, Iterable

_THREADS = 16


def write_side_by_side(writes: Iterable[Callable[[], None]], count: int) -> None:
    """`writes` is read in this thread and only a little ahead, so few files are held in memory."""
    if count <= _THREADS:
        for write in writes:
            write()
        return
    # Most commands write few files, and need not load it.
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(_THREADS) as threads:
        under_way = deque[Future[None]]()
        for write in writes:
            under_way.append(threads.submit(write))
            if len(under_way) > _THREADS:
                under_way.popleft().result()
        for each in under_way:
            each.result()
