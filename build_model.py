#!/usr/bin/env python3
"""Build a model from text files. The same as `nextword-cli build`."""

import sys

from nextword_desktop.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["build", *sys.argv[1:]]))
