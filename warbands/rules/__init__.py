"""The validation service: `evaluate(catalogue, document)` prices and judges a warband, with no database."""

from warbands.rules.evaluate import evaluate
from warbands.rules.sheet import Problem, Sheet, SheetModel

__all__ = ["Problem", "Sheet", "SheetModel", "evaluate"]
