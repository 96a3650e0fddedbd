"""Audits: evaluations to review, each drawn from a seed, with a truth that is measured."""
