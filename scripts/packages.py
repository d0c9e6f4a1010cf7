"""Prints this Python's version and those of its packages. This file is built into the binary."""

import contextlib
import os
import sys

print(sys.version)
for folder in sys.path:
    with contextlib.suppress(OSError):
        # The name of a package's record holds its version.
        for name in sorted(os.listdir(folder)):
            if name.endswith((".dist-info", ".egg-info", ".egg")):
                print(name)
