"""Build a deck for each lesson, from its saved outputs and slide metadata."""

from tools.publishing import publish
from tools.slides.decks import build

if __name__ == "__main__":
    publish(build, "slides", __doc__)
