"""Fitting a list's starter to a budget and to house rules, by making real edits and asking the rules."""

from warbands.fitting.starter import FittedStarter, fitted_starter

__all__ = ["FittedStarter", "fitted_starter"]
