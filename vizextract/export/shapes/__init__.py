"""The shapes of table that charts are turned into: tidy, wide, groups and patients."""
