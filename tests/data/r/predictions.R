# Simulates predictions.csv, and stores what R predicts from each kind of model in predictions.json.
# Run it from this folder: Rscript predictions.R
suppressMessages({
  library(lmerTest); library(emmeans); library(MASS); library(pscl); library(mgcv); library(nnet)
})
set.seed(8)
n <- 360
school <- rep(1:12, each = 30); class <- rep(1:3, length.out = n)
d <- data.frame(
  x = rnorm(n, 5), z = runif(n), arm = factor(sample(c("a", "b", "c"), n, TRUE)),
  school = sprintf("school%02d", school), class = paste0("k", class), t = 1:n, days = runif(n, 1, 3)
)
signal <- 0.8 * (d$x - 5) + 0.6 * (d$arm == "b")
d$y <- signal + rnorm(12)[school] + rnorm(12, 0, 0.5)[school] * (d$x - 5) +
  rnorm(36, 0, 0.7)[3 * school + class - 3] + rnorm(n)
d$flow <- signal + as.numeric(arima.sim(list(ar = 0.6), n))
d$grade <- cut(signal + rlogis(n), c(-Inf, -1, 0.3, 1.5, Inf), c("g1", "g2", "g3", "g4"))
d$visits <- rnbinom(n, 2, mu = d$days * exp(0.5 + 0.5 * signal)) * (runif(n) > plogis(3 * d$z - 2))
d$event <- rbinom(n, 1, plogis(2 * sin(6 * d$z) + signal))
numbers <- sapply(d, is.double); d[numbers] <- round(d[numbers], 4)
write.csv(d, "predictions.csv", row.names = FALSE)

new <- data.frame(
  x = c(4, 5.5, 6), z = c(0.2, 0.5, 0.9), arm = factor(c("a", "b", "c")), days = c(1, 2, 2.5),
  school = c("school03", "school07", "elsewhere"), class = c("k2", "k9", "k1")
)
out <- list(new = as.list(new))
listed <- function(grid) {
  table <- summary(grid)
  list(estimate = table[[attr(table, "estName")]], se = table$SE, df = table$df)
}

mixed <- lmer(y ~ x + arm + (1 + x | school) + (1 | school:class), d,
              control = lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10)))
means <- emmeans(mixed, "arm", lmer.df = "satterthwaite")
parts <- VarCorr(mixed)
out$mixed <- list(
  predicted = predict(mixed, new, allow.new.levels = TRUE), means = listed(means),
  p = summary(pairs(means))$p.value, sigma = sigma(mixed),
  school = matrix(parts$school, 2), class = as.numeric(parts$`school:class`)
)

# Average marginal effects, by differences of R's own predictions.
changes <- function(answer) {
  at <- function(...) colMeans(as.matrix(answer(transform(d, ...))))
  base <- at(arm = factor("a", levels(arm)))
  unname(c((at(x = x + 1e-4) - at(x = x - 1e-4)) / 2e-4,
    at(arm = factor("b", levels(arm))) - base, at(arm = factor("c", levels(arm))) - base))
}
of_levels <- function(model) {
  grid <- emmeans(model, ~ arm | grade, mode = "prob")
  case <- emmeans(model, ~ grade, mode = "prob", at = list(x = 4, arm = "a"))
  list(predicted = predict(model, new, type = "probs"), likeliest = predict(model, new),
       means = listed(grid), contrasts = listed(pairs(grid, reverse = TRUE)), case = listed(case),
       changes = changes(function(rows) predict(model, rows, type = "probs")),
       log_loss = -as.numeric(logLik(model)) / n)
}
out$ordinal <- of_levels(polr(grade ~ x + arm, d, Hess = TRUE, control = list(reltol = 1e-14)))
out$multinomial <- of_levels(multinom(grade ~ x + arm, d, reltol = 1e-14, trace = FALSE))

of_counts <- function(model) {
  # The delta method by differences, since pscl and emmeans leave out the error of theta.
  moved <- function(b) {
    model$coefficients$count[] <- b[1:4]; model$coefficients$zero[] <- b[5:6]
    if (length(b) > 6) model$theta[] <- exp(b[7])
    model
  }
  loss <- function(b) -sum(log(predict(moved(b), d, type = "prob")[cbind(1:n, d$visits + 1)]))
  answers <- function(b) {
    model <- moved(b)
    c(predict(model, new), predict(model, new, type = "prob", at = 0:1)[, 1],
      changes(function(rows) predict(model, rows)))
  }
  b <- c(coef(model), log(as.numeric(model$theta))); step <- diag(1e-4, length(b))
  slopes <- sapply(seq_along(b), function(i) (answers(b + step[, i]) - answers(b - step[, i])) / 2e-4)
  list(values = answers(b), se = sqrt(diag(slopes %*% solve(optimHess(b, loss), t(slopes)))))
}
counts <- visits ~ x + arm + offset(log(days)) | z
for (dist in c("poisson", "negbin")) {
  out[[paste("inflated", dist)]] <- of_counts(zeroinfl(counts, d, dist = dist, reltol = 1e-14))
  out[[paste("hurdle", dist)]] <- of_counts(hurdle(counts, d, dist = dist, reltol = 1e-14))
}

serial <- nlme::gls(flow ~ x + arm, d, nlme::corAR1(form = ~t), method = "ML")
out$serial <- list(predicted = as.numeric(predict(serial, new)), sigma = serial$sigma)
smooth <- gam(event ~ s(z, bs = "cr") + x, binomial, d, method = "REML",
              control = list(epsilon = 1e-10, newton = list(conv.tol = 1e-7)))
out$smooth <- lapply(predict(smooth, new, se.fit = TRUE), as.numeric)
jsonlite::write_json(out, "predictions.json", digits = 10, auto_unbox = TRUE, dataframe = "columns")
