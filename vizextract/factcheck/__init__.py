"""Checks a chart against its source data, a stated claim and the rules of honest drawing."""
