"""The shortest readable rule behind data with errors, and how far to trust it."""

from ._check import Checked, check
from ._classifier import RuleClassifier
from ._core import VERSION as __version__
from ._evidence import Leaderboard, Reliability, compare, reliability
from ._profiles import Forecast, Meter, Profiles, profile
from ._regressor import RuleRegressor
from ._results import Rule, Suspects
from ._sequences import SequenceRule, sequence
from ._suspects import suspects

__all__ = [
    "Checked",
    "Forecast",
    "Leaderboard",
    "Meter",
    "Profiles",
    "Reliability",
    "Rule",
    "RuleClassifier",
    "RuleRegressor",
    "SequenceRule",
    "Suspects",
    "__version__",
    "check",
    "compare",
    "profile",
    "reliability",
    "sequence",
    "suspects",
]
