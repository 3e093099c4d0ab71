"""Timing rivals fairly, and laying out the results."""

import statistics
import time

ROUNDS = 5
TURN_SECONDS = 0.02
SETTLE_SECONDS = 0.01


def interleaved(calls):
    """Give the median seconds of each call. They take turns, so a slow spell hits all alike."""
    turns = [[] for _ in calls]
    for _ in range(ROUNDS):
        for call, times in zip(calls, turns, strict=True):
            time.sleep(SETTLE_SECONDS)  # the last library's threads spin for a while after use
            count, start = 0, time.perf_counter()
            while (elapsed := time.perf_counter() - start) < TURN_SECONDS:
                call()
                count += 1
            times.append(elapsed / count)
    return [statistics.median(times) for times in turns]


def markdown(headers, rows):
    """Lay out a Markdown table."""
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
