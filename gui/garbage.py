"""Collecting garbage on the GUI thread, where widgets may be destroyed."""

import gc

from PySide6.QtCore import QObject, QTimer

_EVERY_MS = 500
_GROWTH_BYTES = 200_000_000


class Collector(QObject):
    """Python's schedule counts objects, so alone it would let a few huge arrays lie for hours."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._lowest = 0  # resident memory since the last full collection
        timer = QTimer(self, interval=_EVERY_MS)
        timer.timeout.connect(self._collect_what_is_due)
        timer.start()

    def collect_soon(self) -> None:
        QTimer.singleShot(0, self, self._collect_all)

    def _collect_all(self) -> None:
        gc.collect()
        self._lowest = _resident_bytes()

    def _collect_what_is_due(self) -> None:
        resident = _resident_bytes()
        self._lowest = min(self._lowest or resident, resident)
        counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
        if resident > self._lowest + _GROWTH_BYTES:
            self._collect_all()
        elif due := [age for age, (count, threshold) in enumerate(counts) if count > threshold]:
            gc.collect(max(due))


def _resident_bytes() -> int:
    import psutil  # after the first paint

    return int(psutil.Process().memory_info().rss)
