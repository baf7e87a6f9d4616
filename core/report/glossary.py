"""What the statistics that many tables share mean. A column's own help comes before these."""

import re

_TEST = "The test statistic. The further it is from 0, the stronger the evidence."
_END = "end of the confidence interval: the range of true values that the data are compatible with."
_MEANINGS = {
    "Rows|n|N|Count": "The number of rows that this rests on.",
    "Share": "The count, as a percentage of the rows.",
    "Row": "The row’s number in the data grid.",
    "Total": "The sum of the counts in this line.",
    "Mean": "The average value.",
    "Median": "The middle value: half of the rows lie below it.",
    "Min": "The smallest value.",
    "Max": "The largest value.",
    "SD": "Standard deviation: the typical distance of a value from the mean.",
    "Variance": "The square of the standard deviation.",
    "Estimate": "The value that fits the data best.",
    r"Std\. error": "How much the estimate would typically vary from sample to sample.",
    r"[\d.,]+% low": f"The lower {_END}",
    r"[\d.,]+% high": f"The upper {_END}",
    "p": "How often chance alone would give a result this extreme, if there were nothing to find. "
    "A small p is evidence against chance. It does not say how large an effect is.",
    "t|z|Statistic|Test|(Wald |LR |Likelihood-ratio |Penalised .*)?(F|χ²)": _TEST,
    "df|Test df": "Degrees of freedom: how many independent pieces of information are involved.",
    "Effective df": "How many coefficients the curve is worth. 1 is a straight line.",
    "Coefficients|Parameters": "How many numbers the model estimates.",
    "R²": "The share of the outcome’s variance that the model accounts for.",
    "Adjusted R²": "R², less what so many terms would account for by chance.",
    "AIC": "Misfit plus a charge for each coefficient. Lower is better, on the same rows.",
    "Deviance": "Misfit, by the measure of the model’s family. 0 would be an exact fit.",
    "Sum of squares": "An amount of the outcome’s variation, as squared distances added up.",
    "Mean square": "The sum of squares over its degrees of freedom.",
    "Standardised": "On a scale of standard deviations, so that sizes can be compared.",
    "Fitted": "What the model gives for this row.",
    "Residual": "Observed less fitted.",
    "Studentised": "The residual in standard deviations, with the row itself left out of them.",
    "(Deviance|Pearson) residual": "The residual, scaled to the spread that the family expects.",
    "Leverage": "How unusual the row’s predictors are, from 0 to 1.",
    "Cook.s distance": "How far all fitted values move when the row is left out.",
    "Zeros observed": "The number of rows in which the outcome is 0.",
    "Zeros expected": "The number of zeros that the model would give, on average.",
}


def meaning(heading: str) -> str:
    return next((text for known, text in _MEANINGS.items() if re.fullmatch(known, heading)), "")
