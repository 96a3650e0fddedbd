"""Build the lessons, exercises, manual and API reference as a static site."""

import argparse

from tools.authoring.publishing import publish
from tools.site.building import build

if __name__ == "__main__":
    publish(build, "site", argparse.ArgumentParser(prog="python run.py site", description=__doc__))
