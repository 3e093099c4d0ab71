"""Print the tables of docs/performance.md: `python -m benchmarks [PART ...]`."""

import argparse
import importlib
import os
import platform
from importlib.metadata import version

PARTS = ["losses", "scaling", "accuracy", "fitting", "book"]
LIBRARIES = ["numpy", "torch", "jax", "optax", "scikit-learn"]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(sorted(unknown))}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in LIBRARIES))
    for part in parts:
        print(f"\n## {part}\n\n{importlib.import_module(f'benchmarks.{part}').run()}", flush=True)


if __name__ == "__main__":
    main()
