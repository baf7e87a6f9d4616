"""What every iterative method raises when it gives up."""


class NotConverged(ArithmeticError):
    pass
