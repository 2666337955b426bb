import subprocess
import sys

import training


def test_training_starts_without_onnx_runtime(root):
    command = [sys.executable, "-c", f"import {training.__name__}.__main__, sys; print(*sys.modules)"]
    assert "onnxruntime" not in subprocess.check_output(command, cwd=root, text=True).split()
