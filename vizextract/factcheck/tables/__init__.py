"""Files and databases as sheets of typed columns."""
