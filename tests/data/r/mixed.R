# Simulates mixed.csv, and stores what lme4 and lmerTest make of it in mixed.json.
# Run in this folder: Rscript mixed.R
suppressMessages({library(lmerTest); library(jsonlite)})
set.seed(8)
n <- 360
school <- sample(14, n, TRUE, prob = 1:14 + 3)
room <- sample(3, n, TRUE)
rater <- sample(11, n, TRUE)
d <- data.frame(
  school = sprintf("s%02d", school), room = letters[room], rater = sprintf("r%02d", rater),
  district = sprintf("d%d", school %% 5), batch = sprintf("b%d", rep(1:6, n / 6)),
  many = sprintf("m%02d", sample(rep(1:45, n / 45))),
  x = round(rnorm(n, 3), 3), z = round(rnorm(n), 3), size = round(rnorm(14)[school], 3),
  arm = sample(c("a", "b", "c"), n, TRUE, c(.5, .3, .2)), w = round(runif(n, .3, 3), 2)
)
u <- rnorm(14)
d$y <- round(
  2 + .5 * d$x + .3 * d$z + d$size + .6 * (d$arm == "b") + 2 * u[school] +
    (.3 * u + rnorm(14, 0, .6))[school] * d$x + rnorm(42)[3 * school - room + 1] +
    rnorm(11, 0, .9)[rater] + rnorm(11, 0, .5)[rater] * d$z + rnorm(5, 0, 5)[school %% 5 + 1] +
    rnorm(14)[school] * (d$arm == "b") + rnorm(14)[school] * (d$arm == "c") + rnorm(n), 3
)
noise <- rnorm(n)
d$flat <- round(d$x + noise - .9 * ave(noise, d$batch) + rnorm(14)[school], 3)
d$fan <- round(u[school] * (1 + d$x) + noise - ave(noise, school), 3)
d$z[c(5, 77, 200)] <- NA
write.csv(d, "mixed.csv", row.names = FALSE, quote = FALSE, na = "")

tight <- lmerControl(
  optimizer = "bobyqa", optCtrl = list(rhoend = 1e-11, maxfun = 1e5),
  check.conv.singular = "ignore"
)
case <- function(formula, reml = TRUE, weighted = FALSE) {
  d$used <- if (weighted) d$w else 1
  f <- suppressMessages(lmer(as.formula(formula), d, REML = reml, weights = used, control = tight))
  table <- coef(summary(f))
  terms <- suppressMessages(anova(f, type = 2))
  parts <- as.data.frame(VarCorr(f))
  effects <- as.data.frame(ranef(f))
  contrast <- contest1D(f, seq_len(nrow(table)))
  list(
    formula = formula, reml = reml, weighted = weighted, singular = isSingular(f),
    estimate = I(table[, 1]), error = I(table[, 2]), df = I(table[, 3]), p = I(table[, 5]),
    f = I(terms$`F value`), f_df = I(terms$NumDF), f_error_df = I(terms$DenDF),
    log_likelihood = as.numeric(logLik(f)), aic = AIC(f), bic = BIC(f), sigma = sigma(f),
    deviations = I(sort(parts$sdcor[is.na(parts$var2) & parts$grp != "Residual"])),
    correlations = I(sort(parts$sdcor[!is.na(parts$var2)])),
    modes = I(sort(effects$condval)), mode_errors = I(sort(effects$condsd)),
    fitted = head(fitted(f), 12), leverage = head(hatvalues(f), 12),
    contrast = c(contrast$Estimate, contrast$`Std. Error`, contrast$df)
  )
}
cases <- list(
  case("y ~ x + size + (1 | school)"),
  case("y ~ 1 + (1 | school)", reml = FALSE),
  case("y ~ x + arm * room + z + (1 + x | school)"),
  case("y ~ x + arm + (1 + x | school)", reml = FALSE),
  case("y ~ x + arm * room + (1 + x | school)", weighted = TRUE),
  case("y ~ x + (1 + x || school)"),
  case("y ~ x + (1 | school) + (0 + x | school)"),
  case("y ~ arm + (1 + arm | school)"),
  case("y ~ 0 + arm + x + offset(size) + (1 | school)"),
  case("y ~ x + size + (1 | school/room)"),
  case("y ~ x + (1 | district/school/room)"),
  case("y ~ x + arm * room + (1 | school) + (1 | rater)"),
  case("y ~ x + z + (1 + x | school) + (1 | school:room) + (1 + z | rater)", weighted = TRUE),
  case("y ~ x + many + (1 | school)"),
  case("flat ~ x + (1 | batch)"),
  case("flat ~ x + (1 | school) + (1 | batch)"),
  case("fan ~ x + (1 + x | school)")
)
needed <- lapply(
  c("y ~ x + (1 | school)", "y ~ x + (1 + x | school) + (1 | rater)"),
  function(formula) {
    f <- eval(bquote(lmer(.(as.formula(formula)), d, control = tight)))
    list(formula = formula, statistic = I(ranova(f)$LRT[-1]), df = I(ranova(f)$Df[-1]))
  }
)
versions <- sapply(c("lme4", "lmerTest"), function(name) format(packageVersion(name)))
lines <- sapply(cases, toJSON, digits = I(10), auto_unbox = TRUE)
cat(file = "mixed.json", sprintf(
  '{"versions": %s,\n"needed": %s,\n"cases": [\n%s\n]}\n',
  toJSON(as.list(versions), auto_unbox = TRUE), toJSON(needed, digits = I(10), auto_unbox = TRUE),
  paste(lines, collapse = ",\n")
))
