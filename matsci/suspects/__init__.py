"""Finding labels that are probably wrong. Each witness gives clues, and `ranking` weighs them."""
