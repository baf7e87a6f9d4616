"""The modules of `families`, as they are offered. The command line's help needs only these."""

FAMILY_NAMES = (
    "gaussian",
    "binomial",
    "quasibinomial",
    "poisson",
    "quasipoisson",
    "negbin",
    "gamma",
    "ordinal",
    "multinomial",
)
