"""A vision language model as a second reader, after PlotExtract."""
