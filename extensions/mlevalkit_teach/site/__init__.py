"""The course as a static site, built by Sphinx."""
