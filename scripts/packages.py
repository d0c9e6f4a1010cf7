"""Prints this Python's version and those of its packages. This file is built into the binary."""

import contextlib
import sys
from pathlib import Path

print(sys.version)
for folder in sys.path:
    with contextlib.suppress(OSError):
        # The name of a package's record holds its version.
        for path in sorted(Path(folder).iterdir()):
            if path.suffix in (".dist-info", ".egg-info", ".egg"):
                print(path.name)
