"""Where a predicted probability becomes a predicted event."""

from typing import Literal

from msgspec import Struct

from core.names import ColumnName

ThresholdRule = Literal["threshold", "capacity", "share", "sensitivity", "costs"]
Period = Literal["day", "week", "month", "year"]


class ClassificationOptions(Struct, frozen=True, omit_defaults=True):
    """The rule is kept, not its result, so it serves any set of predictions."""

    threshold: float = 0.5
    rule: ThresholdRule = "threshold"  # which of the other settings is in force
    capacity: int = 100
    period: Period | None = None  # of the capacity; by default it covers all the cases
    dates: ColumnName | None = None  # when each case arrived
    share: float = 0.1
    sensitivity: float = 0.8
    miss_cost: float = 4.0
    false_alarm_cost: float = 1.0
