"""Scores readings against truth files, by the metrics of the VizExtract and PlotExtract papers."""
