"""The trained networks, installed as the package `vizextract_models`."""
