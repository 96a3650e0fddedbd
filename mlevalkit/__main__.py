"""`python -m mlevalkit`, the same as the `mlevalkit` command."""

import sys

from mlevalkit.support import extensions

if __name__ == "__main__":
    sys.exit(extensions.load("main")())
