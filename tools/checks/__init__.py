"""Linting, simulations, browsers and installs: what tests the product from outside."""
