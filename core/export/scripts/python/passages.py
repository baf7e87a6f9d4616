"""The passages of a model's Python script that are the same for any data."""

JOINT_TEST = '''
def joint_test(chi_square, df, error_df):
    """F, or chi-square if error_df is infinite."""
    statistic = chi_square if np.isinf(error_df) else chi_square / df
    distribution = stats.chi2(df) if np.isinf(error_df) else stats.f(df, error_df)
    return pd.Series(dict(df=df, statistic=statistic, p_value=distribution.sf(statistic)))

def wald(estimate, covariance, names):
    return estimate[names] @ np.linalg.solve(covariance.loc[names, names], estimate[names])
'''
LINEAR = """
def fitted(weights):
    return sm.WLS(y - offset, X, weights, hasconst={intercept}).fit(method="qr")

model = fitted(weights)
estimate, (n, k) = model.params, X.shape
"""
GENERALISED = """
def glm(X, family, weights, offset):
    model = sm.GLM(y, X, family, var_weights=weights, offset=offset)
    return model.fit(tol_criterion="params", atol=1e-12, rtol=1e-9, maxiter=200)
"""
FIXED_FAMILY = """
def fitted(weights):
    return glm(X, {family}, weights, offset)
"""
NEGATIVE_BINOMIAL = '''
def fitted(weights):
    """Theta is where the likelihood is level, and is then taken as known, as in R's glm.nb()."""
    def given(theta):
        family = sm.families.NegativeBinomial({link}, 1 / theta)
        return glm(X, family, weights, offset)

    def slope(theta):
        mu = given(theta).mu
        ways = special.digamma(theta + y) - special.digamma(theta)
        return weights @ (ways - np.log1p(mu / theta) + (mu - y) / (mu + theta))

    return given(optimize.brentq(slope, {near} / 100, {near} * 100))
'''
GENERALISED_FIT = """
model = fitted(weights)
estimate, (n, k), mu, family = model.params, X.shape, model.mu, model.family

def deviance_with(columns, offset):
    if columns.empty:
        return family.deviance(y, family.link.inverse(offset), weights)
    return glm(columns, family, weights, offset).deviance
"""
LINEAR_SCORES = """
bread, working = np.asarray(model.normalized_cov_params), weights
scores = X.to_numpy() * (weights * np.asarray(model.resid))[:, None]
"""
GENERALISED_SCORES = """
# statsmodels' own robust errors for a GLM use the observed information, and no leverage.
bread, working = np.asarray(model.normalized_cov_params), weights * family.weights(mu)
scores = X.to_numpy() * (working * (y - mu) * family.link.deriv(mu))[:, None]
"""
BOOTSTRAP = """
random = np.random.default_rng({seed})
draws = (np.bincount(random.integers(n, size=n), minlength=n) for _ in range({resamples}))
covariance = pd.DataFrame([fitted(weights * times).params for times in draws]).cov()
"""
WALD_TESTS = """
coefficients["statistic"] = estimate / coefficients["std_error"]
coefficients["p_value"] = 2 * stats.t.sf(abs(coefficients["statistic"]), error_df)
margin = stats.t.ppf((1 + level) / 2, error_df) * coefficients["std_error"]
"""
WALD_LIMITS = """
coefficients["conf_low"] = estimate - margin
coefficients["conf_high"] = estimate + margin
"""
PROFILE_LIMITS = """
def profile_limit(name, side):
    def excess(distance):
        held = (estimate[name] + side * distance) * X[name].to_numpy()
        rise = deviance_with(X.drop(columns=[name]), offset + held) - model.deviance
        return rise / dispersion - stats.chi2.ppf(level, 1)

    far = margin[name]
    while excess(far) < 0:
        far *= 1.5
    return estimate[name] + side * optimize.brentq(excess, 0, far, xtol=1e-9 * far)

coefficients["conf_low"] = [profile_limit(name, -1) for name in X]
coefficients["conf_high"] = [profile_limit(name, 1) for name in X]
"""
RATIOS = """
coefficients[["ratio", "ratio_low", "ratio_high"]] = np.exp(
    coefficients[["estimate", "conf_low", "conf_high"]]
)
"""
LOSS_BY_WALD = """
def loss(names):
    return wald(estimate, covariance, names) if names else 0
"""
LOSS_BY_REFITTING = """
def loss(names):
    return (deviance_with(X.drop(columns=names), offset) - model.deviance) / dispersion
"""
TERM_TESTS = """
term_tests = pd.DataFrame({
    term: joint_test(
        loss(list(X.columns[[*own, *above]])) - loss(list(X.columns[above])), len(own), error_df
    )
    for term, (own, above) in terms.items()
}).T
print(term_tests.to_string())
"""
NESTED = {
    "wald": 'added = list(large["estimate"].index.difference(small["estimate"].index))\n'
    'chi_square = wald(large["estimate"], large["covariance"], added)',
    "deviance": 'fall = small["fit_summary"].deviance - large["fit_summary"].deviance\n'
    'chi_square = fall / large["dispersion"]',
    "likelihood": 'gain = large["fit_summary"].log_likelihood - small["fit_summary"].log_likelihood'
    "\nchi_square = 2 * gain",
}
ON_BOUNDARY = """
# The smaller model lies on the boundary of the larger.
fewer = stats.chi2.sf(chi_square, test["df"] - 1) if test["df"] > 1 else 0
test["p_value"] = 1 if chi_square < 1e-6 else (test["p_value"] + fewer) / 2
"""
