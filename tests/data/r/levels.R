# Simulates levels.csv, and stores what MASS and nnet make of it in levels.json.
# Run it in this folder: Rscript levels.R
suppressMessages({library(MASS); library(nnet); library(jsonlite)})
set.seed(21)
n <- 900
d <- data.frame(
  x = round(rnorm(n, 5, 1.5), 3), z = round(rnorm(n), 3), g = sample(c("p", "q", "r"), n, TRUE),
  many = sprintf("m%02d", sample(rep(1:45, n / 45))), w = sample(1:4, n, TRUE),
  shift = round(runif(n), 3)
)
grades <- c("poor", "fair", "good", "excellent")
latent <- .6 * d$x - .8 * d$z + .7 * (d$g == "q") + .3 * d$z * (d$g == "r") + rlogis(n)
d$grade <- cut(latent, c(-Inf, 1.8, 3.2, 4.6, Inf), grades)
odds <- exp(cbind(0, .3 * d$x - 1.5 + .5 * (d$g == "r"), .7 * d$z - .4 * (d$g == "q")))
d$mode <- factor(apply(odds, 1, function(p) sample(c("bike", "bus", "car"), 1, prob = p)))
d$holey <- replace(d$z, c(4, 50:53, 120), NA)
write.csv(d, "levels.csv", row.names = FALSE, quote = FALSE, na = "")

whole <- function(fit, formula, weighted) {
  labels <- attr(terms(fit), "term.labels")
  complete <- d[complete.cases(d[all.vars(terms(fit))]), ]
  without <- function(gone) {
    update(fit, paste(c(". ~ .", gone), collapse = " - "), data = complete, Hess = FALSE)
  }
  tests <- sapply(labels, function(term) {  # type II
    above <- setdiff(grep(paste0("(^|:)", term, "(:|$)"), labels, value = TRUE), term)
    larger <- without(above)
    smaller <- without(c(above, term))
    c(deviance(smaller) - deviance(larger), larger$edf - smaller$edf)
  }, USE.NAMES = FALSE)
  list(
    formula = formula, weighted = weighted, log_likelihood = c(logLik(fit)), aic = AIC(fit),
    chi_squares = tests[1, ], df = tests[2, ],
    probabilities = unname(fitted(fit)[1:3, ])
  )
}

ordinal <- function(formula, link = "logit", weighted = FALSE) {
  method <- c(logit = "logistic", probit = "probit", cloglog = "cloglog")[[link]]
  fit <- eval(bquote(polr(
    .(as.formula(formula)), d, weights = .(if (weighted) quote(w)), method = .(method),
    Hess = TRUE, control = list(reltol = 1e-15, maxit = 5000)
  )))
  errors <- unname(sqrt(diag(vcov(fit))))
  slopes <- seq_along(coef(fit))
  c(whole(fit, formula, weighted), list(
    link = link, estimates = I(unname(coef(fit))), errors = I(errors[slopes]),
    thresholds = unname(fit$zeta), threshold_errors = errors[-slopes]
  ))
}

multinomial <- function(formula, baseline = "bike", weighted = FALSE) {
  d$mode <<- factor(d$mode, union(baseline, c("bike", "bus", "car")))
  fit <- eval(bquote(multinom(
    .(as.formula(formula)), d, weights = .(if (weighted) quote(w)), trace = FALSE, Hess = TRUE,
    reltol = 1e-15, maxit = 5000
  )))
  c(whole(fit, formula, weighted), list(
    baseline = baseline, estimates = c(t(coef(fit))), errors = unname(sqrt(diag(vcov(fit))))
  ))
}

# Brant (1990), Biometrics 46: a logistic model at each threshold, and their joint covariance.
brant <- function(terms) {
  X <- model.matrix(terms, d)
  fits <- lapply(1:3, function(j) glm.fit(
    X, as.integer(d$grade) > j, family = binomial(), control = list(epsilon = 1e-14)
  ))
  products <- function(j, l) {
    crossprod(X, X * fits[[max(j, l)]]$fitted * (1 - fits[[min(j, l)]]$fitted))
  }
  block <- function(j, l) solve(products(j, j), products(j, l)) %*% solve(products(l, l))
  V <- do.call(rbind, lapply(1:3, function(j) do.call(cbind, lapply(1:3, block, j = j))))
  test <- function(columns) {
    D <- cbind(1, -diag(2)) %x% diag(ncol(X))[columns, , drop = FALSE]
    differences <- D %*% unlist(lapply(fits, coef))
    c(crossprod(differences, solve(D %*% V %*% t(D), differences)))
  }
  term <- attr(X, "assign")
  c(test(term > 0), sapply(1:max(term), function(each) test(term == each)))
}

write_json(list(
  ordinal = list(
    ordinal("grade ~ x + z + g"), ordinal("grade ~ x + z + g", "probit"),
    ordinal("grade ~ x + z + g", "cloglog"), ordinal("grade ~ x + z * g", weighted = TRUE),
    ordinal("grade ~ x + holey"), ordinal("grade ~ x + many")
  ),
  offset = unname(with(polr(grade ~ x + offset(shift), d, control = list(reltol = 1e-15)),
                       c(coefficients, zeta))),
  multinomial = list(
    multinomial("mode ~ x + z + g"), multinomial("mode ~ x + z * g", "car", weighted = TRUE),
    multinomial("mode ~ x + z - 1", "bus"), multinomial("mode ~ holey + many")
  ),
  brant = brant(~ x + z + g)
), "levels.json", digits = 10, auto_unbox = TRUE)
