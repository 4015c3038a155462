"""Time a new installation from `uptake serve` to its home page, with and without starter findings.

Run: python benchmarks/first_start.py
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time

import httpx

RUNS = 3


def seconds_to_home_page(starter: str) -> float:
    command = [sys.executable, "-m", "uptake", "serve", "--no-sync", "--port", "0"]
    plain = {name: value for name, value in os.environ.items() if not name.startswith("UPTAKE_")}
    with tempfile.TemporaryDirectory() as home:
        environment = plain | {"UPTAKE_HOME": home, "UPTAKE_STARTER": starter}
        began = time.perf_counter()
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as site:
            try:
                found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in site.stderr or ())
                httpx.get(next(filter(None, found))[0], timeout=60).raise_for_status()
                return time.perf_counter() - began
            finally:
                site.terminate()


if __name__ == "__main__":
    runs = [(seconds_to_home_page("on"), seconds_to_home_page("off")) for _ in range(RUNS)]
    full, empty = map(statistics.median, zip(*runs, strict=True))
    print(f"With starter findings: {full:.1f} s. Empty: {empty:.1f} s. Ratio: {full / empty:.1f}.")
