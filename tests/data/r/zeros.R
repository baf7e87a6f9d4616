# Makes zeros.csv, which is simulated, and zeros.json, which is what pscl finds in it.
# Run it in this folder: Rscript zeros.R
suppressMessages({library(pscl); library(sandwich); library(jsonlite)})
set.seed(8)
n <- 500
d <- data.frame(
  x = round(rnorm(n), 3), z = round(runif(n, 0, 4), 3), g = sample(c("a", "b", "c"), n, TRUE),
  time = round(runif(n, 0.5, 3), 2), w = sample(1:3, n, TRUE)
)
mean <- d$time * exp(0.7 + 0.4 * d$x + 0.5 * (d$g == "b") - 0.2 * d$x * (d$g == "c"))
d$y <- rnbinom(n, mu = mean, size = 2.5) * (runif(n) > plogis(-2 + 0.6 * d$z - 0.5 * d$x))
write.csv(d, "zeros.csv", row.names = FALSE, quote = FALSE)

case <- function(kind, dist, full) {
  count <- if (full) c("x", "g", "x:g") else c("x", "g")
  zero <- if (full) c("z", "g") else c("z", "x")
  # A weight repeats its row. Given weights, zeroinfl stops short of the negative binomial's maximum.
  if (full) d <- d[c(1:n, rep(1:n, d$w - 1)), ]
  refit <- function(count, zero) {
    if (full) {
      count <- c(count, "offset(log(time))")
      zero <- c(zero, "offset(x / 10)")
    }
    sides <- paste(paste(count, collapse = "+"), "|", paste(zero, collapse = "+"))
    model <- if (kind == "inflated") zeroinfl else hurdle
    model(as.formula(paste("y ~", sides)), d, dist = dist, reltol = 1e-15)
  }
  fit <- refit(count, zero)
  type_two <- function(terms, likelihood) sapply(terms, function(term) {
    above <- terms[terms != term & grepl(term, terms, fixed = TRUE)]
    2 * (likelihood(setdiff(terms, above)) - likelihood(c("1", setdiff(terms, c(above, term)))))
  }, USE.NAMES = FALSE)
  table <- summary(fit)$coefficients
  chances <- predict(fit, type = "prob")
  below <- sapply(1:20, function(i) sum(chances[i, seq_len(d$y[i])]))
  width <- length(coef(fit, "count"))
  robust <- if (dist == "poisson" && !full) list(  # for the other family, it leaves theta out
    HC0 = sandwich(fit), HC1 = sandwich(fit, adjust = TRUE),
    cluster = vcovCL(fit, round(10 * d$time) + 100 * d$w, "HC0"),
    hac = NeweyWest(fit, 3, order.by = d$time, prewhite = FALSE, adjust = TRUE)
  )
  list(
    robust = lapply(robust, function(v) unname(sqrt(diag(v)))),
    kind = kind, family = dist, full = full,
    count = unname(table$count[1:width, 1:2]), zero = unname(table$zero[, 1:2]),
    log_theta = if (dist == "negbin") unname(table$count[width + 1, 1:2]) else numeric(),
    log_likelihood = fit$loglik, aic = AIC(fit), null_log_likelihood = refit("1", "1")$loglik,
    count_tests = type_two(count, function(terms) refit(terms, zero)$loglik),
    zero_tests = type_two(zero, function(terms) refit(count, terms)$loglik),
    fitted = unname(fitted(fit))[1:20], pearson = unname(residuals(fit, "pearson"))[1:20],
    below = below, own = chances[cbind(1:20, d$y[1:20] + 1)],
    expected = unname(colSums(chances))[1:12]
  )
}

cases <- list()
for (kind in c("inflated", "hurdle")) for (dist in c("poisson", "negbin")) for (full in c(FALSE, TRUE))
  cases[[length(cases) + 1]] <- case(kind, dist, full)
write_json(cases, "zeros.json", digits = I(11), auto_unbox = TRUE)
