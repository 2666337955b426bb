"""Trains the networks on freshly generated charts, and exports them to ONNX."""
