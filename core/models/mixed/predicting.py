"""What a mixed model's equation keeps of its groups."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec import structs

from core.arrays import Floats, Ints
from core.models.fit import Fit
from core.models.mixed.fit import MixedFit, RandomEffects
from core.models.predicting.equation import Equation, completed
from core.models.predicting.groups import Groups, Tie
from core.models.predicting.other_rows import at_rows, seen_from
from core.models.predicting.packed import Packed
from core.models.predicting.prediction import predict


@completed.register
def _completed(fit: MixedFit, plain: Equation) -> Equation:
    groups = tuple(
        Groups(
            each.groups.title,
            each.groups.learnt,
            tuple(map(tuple, each.groups.keys)),
            each.groups.blueprint,
            tuple(each.groups.matrix.origin.tolist()),
            Packed.of(each.covariance),
            Packed.of(each.modes),
            _by_group(each.uncertainty),
            _by_group(each.leaning @ plain.root.matrix),
            tuple(_ties(fit, each)),
        )
        for each in fit.random
    )
    return structs.replace(plain, groups=groups)


@seen_from.register
def _seen_from(fit: MixedFit, rows: Ints) -> Fit:
    """A plain fit, in which the effects of each row's groups are an offset."""
    design, found = at_rows(fit, rows).design, predict(fit, fit.design.data)
    effects = (found.parts - found.population)[0, rows]
    offset = effects if design.offset is None else effects + design.offset
    return replace(fit.plain, design=replace(design, offset=offset), solution=fit.solution)


def _ties(fit: MixedFit, inner: RandomEffects) -> Iterator[Tie]:
    """Crossed groupings have none: their errors are nearly unrelated, given the fixed effects."""
    own = np.arange(inner.groups.count)
    for place, outer in enumerate(fit.random):
        alike = outer.groups.count == inner.groups.count and outer.level <= inner.level
        if alike or (partners := inner.groups.enclosing(outer.groups)) is None:
            continue
        if inner.level < outer.level:
            blocks = inner.shared(own, outer, partners)
        else:
            blocks = outer.shared(partners, inner, own).transpose(0, 2, 1)
        yield Tie(place, tuple(partners.tolist()), _by_group(blocks))


def _by_group(blocks: Floats) -> Packed:
    return Packed.of(blocks.reshape(len(blocks), -1))
