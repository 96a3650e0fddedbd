"""A reveal.js deck for each lesson, made from its notebook."""
