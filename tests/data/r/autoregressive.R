# Simulates autoregressive.csv, and stores what nlme makes of it in autoregressive.json.
# Run it in this folder: Rscript autoregressive.R
suppressMessages({library(nlme); library(jsonlite)})
set.seed(8)
n <- 300
d <- data.frame(
  t = 1:n, shop = rep(c("a", "b", "c", "d"), each = n / 4), week = rep(1:(n / 4), 4),
  moment = round(cumsum(runif(n, .2, 3)), 3), x = round(arima.sim(list(ar = .6), n) + 5, 3),
  z = round(rnorm(n), 3), g = sample(c("p", "q", "r"), n, TRUE),
  many = sprintf("m%02d", rep(sample(rep(1:50, 3)), each = 2))
)
d$y <- round(2 + .5 * d$x - d$z + (d$g == "q") + arima.sim(list(ar = .7), n), 3)
d$zigzag <- round(d$x + arima.sim(list(ar = -.6), n), 3)
d$walk <- round(d$x + cumsum(rnorm(n)), 3)
d$holey <- replace(d$z, c(4, 50:53, 120, 121, 200), NA)
d$earlier <- c(NA, head(d$y, -1))
write.csv(d, "autoregressive.csv", row.names = FALSE, quote = FALSE, na = "")

case <- function(formula, correlation, time, series = NULL, unit = 1) {
  d$at <- d[[time]] / unit
  form <- as.formula(paste("~ at", if (!is.null(series)) paste("|", series)))
  fit <- gls(
    as.formula(formula), d, correlation(.3, form), method = "ML", na.action = na.omit
  )
  rho <- intervals(fit)$corStruct
  list(
    formula = formula, time = time, series = series, rho = rho[2], limits = rho[c(1, 3)],
    sigma = fit$sigma, log_likelihood = c(logLik(fit)), aic = AIC(fit), bic = BIC(fit),
    estimates = I(unname(coef(fit))), errors = I(unname(sqrt(diag(vcov(fit))))),
    f = I(anova(fit, type = "marginal")$`F-value`),
    residuals = head(unname(c(resid(fit, type = "normalized"))), 60),
    acf = if (formula == "y ~ x + z + g" && is.null(series)) {
      left <- resid(fit, type = "normalized")
      list(
        before = acf(resid(lm(as.formula(formula), d)), 24, plot = FALSE)$acf[-1],
        after = acf(left, 24, plot = FALSE)$acf[-1],
        p = Box.test(left, 24, "Ljung-Box", 1)$p.value
      )
    }
  )
}
cases <- list(
  plain = case("y ~ x + z + g", corAR1, "t"),
  series = case("y ~ x + z + g", corAR1, "week", "shop"),
  gaps = case("y ~ x + holey", corAR1, "t"),
  negative = case("zigzag ~ x + holey", corAR1, "week", "shop"),
  wandering = case("walk ~ x", corAR1, "t"),
  uneven = case("y ~ x + z", corCAR1, "moment", unit = median(diff(d$moment))),
  sparse = case("y ~ x + many", corAR1, "t"),
  no_intercept = case("y ~ 0 + x + z", corAR1, "t"),
  lagged = case("y ~ earlier + z", corAR1, "t")
)
write_json(cases, "autoregressive.json", digits = I(10), auto_unbox = TRUE, null = "null")
