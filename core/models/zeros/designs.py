"""The zero part's design, on the rows of the count part's."""

from dataclasses import dataclass

from msgspec.structs import replace

from core.errors import UserError
from core.models.design.blueprint import learn_blueprint
from core.models.design.building import Design, matrix_of, offsets_of
from core.models.editing import parts_swapped, remove_terms
from core.models.spec import ModelSpec, Term


@dataclass(frozen=True, eq=False)
class ZeroDesign(Design):
    """Its `spec` has the zero part as the main one. `asked` is still the whole model's."""

    def removing(self, *terms: Term) -> ModelSpec:
        alone = parts_swapped(self.asked)
        spec = parts_swapped(remove_terms(alone, *terms))
        return spec if set(terms) <= set(alone.main.terms) else replace(spec, missing="median")


def zero_design(design: Design) -> ZeroDesign:
    data, sample, asked = design.data, design.sample, design.asked
    spec = replace(parts_swapped(design.spec), exposure=None)
    if not (spec.main.terms or spec.main.intercept):
        raise UserError("Add a predictor to the zero part, or put its intercept back.")
    if spec.main.smooths or spec.main.groupings:
        raise UserError(
            "The zero part can have neither random effects nor smooth curves. For a curve, use a "
            "spline such as ns(x, 3)."
        )
    blueprint = learn_blueprint(asked, data, sample, spec.main)
    blueprint = replace(blueprint, fills=design.blueprint.fills)
    offsets = offsets_of(spec.main, blueprint, data, sample)
    return ZeroDesign(
        spec,
        data,
        sample,
        blueprint,
        matrix_of(blueprint, data, sample),
        design.outcome,
        design.weights,
        sum(offsets[1:], offsets[0]) if offsets else None,
        asked,
        design.source,
    )
