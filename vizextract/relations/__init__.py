"""Says whether a series increases, decreases or does neither."""

THRESHOLD = 0.4  # of Spearman's rho, as in the VizExtract paper; here so that `--help` has it without NumPy
