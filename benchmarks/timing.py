"""Timing rivals fairly, and laying out the results."""

import statistics
import time

ROUNDS = 9
SPELL_SECONDS = 0.02
SLOW_SECONDS = 0.1
SLOW_ROUNDS = 5


def seconds_a_call(call):
    """Repeat a call for one spell, and give its mean time."""
    count, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SPELL_SECONDS:
        call()
        count += 1
    return elapsed / count


def interleaved(calls):
    """Give the median seconds of each call. They take turns, so a busy moment hits all alike."""
    turns = [[] for _ in calls]
    for done in range(ROUNDS):
        if done == SLOW_ROUNDS and max(map(min, turns)) > SLOW_SECONDS:
            break
        for call, times in zip(calls, turns, strict=True):
            # The first spell warms the caches, and lets the last library's threads stop spinning.
            # A slow call hardly notices either, so it is not repeated.
            first = seconds_a_call(call)
            times.append(first if first > SLOW_SECONDS else seconds_a_call(call))
    return [statistics.median(times) for times in turns]


def markdown(headers, rows):
    """Lay out a Markdown table."""
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
