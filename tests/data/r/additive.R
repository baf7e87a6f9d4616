# Simulates additive.csv, and stores what mgcv makes of it in additive.json.
# Run from this folder: Rscript additive.R
suppressMessages(library(mgcv))
set.seed(8)
n <- 300
d <- data.frame(x = runif(n, 0, 10), z = rlnorm(n, 0, 0.6), u = rnorm(n))
d$v <- 0.5 * d$x + rnorm(n)
d$g <- sample(c("a", "b", "c"), n, TRUE)
d$w <- runif(n, 0.5, 3)
d$trials <- sample(3:9, n, TRUE)
eta <- sin(d$x * 0.8) + 0.7 * log(d$z) + 0.3 * d$u + 0.4 * (d$g == "b")
d$y <- eta + (d$g == "c") * cos(d$x / 2) + rnorm(n, sd = 0.5)
d$yes <- rbinom(n, 1, plogis(1.5 * eta - 0.5))
d$hits <- rbinom(n, d$trials, plogis(eta))
d$count <- rpois(n, d$w * exp(0.7 * eta))
d$wide <- rnbinom(n, mu = exp(1 + 0.7 * eta), size = 2)
d$cost <- rgamma(n, 5, 5 / exp(0.5 * eta))
numbers <- sapply(d, is.double)
d[numbers] <- lapply(d[numbers], signif, 5)
write.csv(d, "additive.csv", row.names = FALSE, quote = FALSE)
d$g <- factor(d$g)
d$o <- ordered(d$g)
contrasts(d$o) <- "contr.treatment"
new <- data.frame(x = c(-2, 0.5, 5, 9.5, 13), z = c(0.1, 0.7, 1, 2.5, 9), u = c(0, 1, -1, 0.5, 2),
                  v = 1:5, g = c("a", "b", "c", "a", "c"), w = 1)
rows <- 1:12

stored <- function(formula, family = gaussian(), weights = rep(1, n)) {
  environment(formula) <- environment()
  control <- list(scale.est = "pearson", epsilon = 1e-9, newton = list(conv.tol = 1e-8))
  m <- gam(formula, family, d, weights, method = "REML", control = control)
  s <- summary(m)
  at <- transform(new, o = ordered(g, levels(d$g)))
  link <- predict(m, at, se.fit = TRUE)
  curve <- predict(m, at, type = "terms", terms = m$smooth[[1]]$label, se.fit = TRUE)
  plain <- function(x) unname(as.vector(x))
  list(
    edf = I(plain(s$s.table[, 1])), reference_df = I(plain(s$s.table[, 2])),
    statistic = I(plain(s$s.table[, 3])), p_value = I(plain(s$s.table[, 4])),
    estimate = I(plain(s$p.coeff)), std_error = I(plain(s$p.table[, 2])),
    robust_error = plain(sqrt(diag(vcov(m, sandwich = TRUE)))[seq_along(s$p.coeff)]),
    robust_link_error = plain(sqrt(rowSums((lp <- predict(m, at, type = "lpmatrix")) %*% vcov(m, sandwich = TRUE) * lp))),
    deviance = deviance(m), dispersion = m$sig2, df_residual = m$df.residual,
    log_likelihood = as.numeric(logLik(m)), adj_r_squared = s$r.sq,
    theta = if (is.null(m$family$getTheta)) NA else m$family$getTheta(TRUE),
    fitted = plain(fitted(m)[rows]), leverage = plain(m$hat[rows]),
    link = plain(link$fit), link_error = plain(link$se.fit),
    curve = plain(curve$fit), curve_error = plain(curve$se.fit),
    worst_concurvity = I(plain(concurvity(m)["worst", -1])),
    concurvity = I(plain(concurvity(m)["observed", -1]))
  )
}

usual <- function(outcome) {
  reformulate(c("s(x, bs = 'cr')", "s(z, bs = 'cr')", "u", "g"), outcome)
}
cases <- list(
  linear = stored(usual("y")),
  weighted = stored(y ~ s(x, bs = "cr", k = 20) + s(log(z), bs = "cr", k = 5) + offset(u), weights = d$w),
  overlapping = stored(y ~ s(x, bs = "cr") + s(v, bs = "cr") + s(u, bs = "cr")),
  by_level = stored(y ~ g + s(x, by = g, bs = "cr")),
  differences = stored(y ~ s(x, bs = "cr") + g + s(x, by = o, bs = "cr")),
  logistic = stored(usual("yes"), binomial()),
  probit = stored(usual("yes"), binomial("probit")),
  trials = stored(usual("I(hits / trials)"), binomial(), d$trials),
  poisson = stored(update(usual("count"), . ~ . + offset(log(w))), poisson()),
  quasipoisson = stored(usual("wide"), quasipoisson()),
  negbin = stored(usual("wide"), nb()),
  gamma = stored(usual("cost"), Gamma("log")),
  quasigamma = stored(usual("cost"), quasi("log", "mu^2"))
)
about <- paste("mgcv", packageVersion("mgcv"), "on simulated data")
jsonlite::write_json(list(about = about, new = as.list(new), cases = cases), "additive.json",
                     digits = I(11), auto_unbox = TRUE, na = "null")
