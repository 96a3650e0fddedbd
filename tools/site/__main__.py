"""Build the lessons, exercises, manual and API reference as a static site."""

from tools.publishing import publish
from tools.site.building import build

if __name__ == "__main__":
    publish(build, "site", __doc__)
