"""Which of a table's columns and rows each drawn series stands for."""
