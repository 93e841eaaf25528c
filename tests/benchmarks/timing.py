"""Times work on the GPU as `warpglass-cli bench` does: graphs of launches, in turns, by medians."""

import math
import statistics
from collections.abc import Callable
from typing import Any

import torch  # type: ignore[import-not-found, unused-ignore]
from cases import CaseError

SAMPLE_SECONDS = 2e-3
WARM_UP_SECONDS = 0.1
MEASURING_SECONDS = 0.4
MOST_LAUNCHES = 256
MOST_COPIES = 32

Launch = Callable[[int], object]  # takes the number of the copy of the tensors to work on
Sample = Callable[[], None]  # enqueues a number of launches


def copies_for(size_bytes: int) -> int:
    """Enough to fill the L2 cache twice, so that no launch finds its inputs there."""
    cache_bytes: int = torch.cuda.get_device_properties().L2_cache_size
    return min(math.ceil(2 * cache_bytes / size_bytes), MOST_COPIES)


def sample_of(launch: Launch, launches: int, copies: int, as_graph: bool) -> Sample:
    def one_by_one() -> None:
        for number in range(launches):
            launch(number % copies)

    if not as_graph:
        return one_by_one
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.stream(torch.cuda.Stream()):
        graph.capture_begin()
        one_by_one()
        graph.capture_end()
    replay: Sample = graph.replay
    return replay


def alternate(samples: list[Sample], rounds: int) -> list[float]:
    """The median seconds of each sample. All are queued before any is read, so the GPU never idles."""
    marks: list[list[Any]] = [[] for _ in samples]
    for _ in range(rounds):
        for sample, events in zip(samples, marks, strict=True):
            events.append([torch.cuda.Event(enable_timing=True) for _ in range(2)])
            events[-1][0].record()
            sample()
            events[-1][1].record()
    torch.cuda.synchronize()
    return [statistics.median(start.elapsed_time(end) for start, end in events) / 1e3 for events in marks]


def time_in_turns(
    sides: list[Launch], copies: int = 1, as_graphs: bool = True, briefly: bool = False
) -> list[float]:
    """The seconds of one launch of each side. `briefly` is good enough to choose among settings."""
    for launch in sides:
        launch(0)
    torch.cuda.synchronize()
    fastest = min(alternate([sample_of(launch, copies, copies, as_graphs) for launch in sides], 3)) / copies
    launches = copies * math.ceil(min(SAMPLE_SECONDS / fastest, MOST_LAUNCHES) / copies)
    samples = [sample_of(launch, launches, copies, as_graphs) for launch in sides]
    round_seconds = sum(alternate(samples, 1))
    if briefly:
        return [seconds / launches for seconds in alternate(samples, 3)]
    alternate(samples, math.ceil(WARM_UP_SECONDS / round_seconds))
    rounds = min(max(math.ceil(MEASURING_SECONDS / round_seconds), 5), 101)
    return [seconds / launches for seconds in alternate(samples, rounds)]


def require_close(name: str, found: Any, expected: Any, tolerance: float) -> None:
    """By the norm of the difference over the norm of what is expected. A NaN never passes."""
    found, expected = found.float(), expected.float()
    error = float((found - expected).norm() / expected.norm())
    if not error <= tolerance:
        raise CaseError(f"{name} is off by {error:.3g} of its norm, and {tolerance:g} is allowed")
