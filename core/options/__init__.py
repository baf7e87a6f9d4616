"""The choices behind each kind of analysis. With the data, they decide every number it shows."""

from core.options.comparison import Comparison
from core.options.correlation import Correlation
from core.options.description import Description
from core.options.diagram import Diagram
from core.options.model import Model
from core.options.scoring import Scoring

__all__ = ["Analysis", "Comparison", "Correlation", "Description", "Diagram", "Model", "Scoring"]

Analysis = Model | Comparison | Correlation | Description | Diagram | Scoring
