"""The ranges of seeds that training and evaluation use."""

EVALUATION_SEED = 10_000
"""The first seed of every evaluation."""
FIRST_TRAINING_SEED = 2**32
"""Lower seeds are for evaluation only."""
