"""Which page of the manual explains each tab."""

START = "window.md"
DATA = "data-grid.md"
STEPS = "preparing-data.md"
TUTORIAL = "tutorial.md"

# By the view's name. One that is not listed takes the page of the name before its last dot.
_PAGES = {
    "results": "reading-and-comparing.md",
    "results.autoregressive": "time-series.md",
    "results.penalised": "penalties.md",
    "results.mixed": "mixed-models.md",
    "results.additive": "smooth-curves.md",
    "results.zeros": "excess-zeros.md",
    "results.ordinal": "ordered-outcomes.md",
    "results.multinomial": "ordered-outcomes.md",
    "penalty": "penalties.md",
    "diagnostics": "diagnostics.md",
    "classification": "classification.md",
    "comparison": "reading-and-comparing.md#compare",
    "comparison.counts": "generalised-models.md#checks-of-counts",
    "effects": "effects-and-predictions.md#effects",
    "predict": "effects-and-predictions.md#predict",
    "validate": "validation.md",
    "card": "scoring.md#the-model-card",
    "write_up": "exporting.md",
    "correlation": "correlation.md",
    "correlation.write_up": "exporting.md",
    "description": "preparing-data.md#describe",
    "diagram": "causal-diagrams.md",
    "scoring": "scoring.md#scoring-a-file",
    "scoring.drift": "scoring.md#drift",
    "scoring.version": "scoring.md#the-model-card",
}


def address_of(view_name: str) -> str:
    if not view_name:
        return START
    return _PAGES.get(view_name) or address_of(view_name.rpartition(".")[0])
