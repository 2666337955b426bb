"""Seeded random charts with complete labels."""

from data_gen.figure import Figure, generate
from data_gen.spec import Spec

__all__ = ["Figure", "Spec", "generate"]
