import json
import subprocess
import sys

from conftest import SHIPPED


def test_the_benchmark_gets_the_same_work_from_all_four_and_prints_its_ratios():
    flags = ["--model", SHIPPED, "--games", "2", "--rounds", "1", "--json"]
    command = [sys.executable, "-m", "deckpilot_train.bench", *flags]
    report = json.loads(subprocess.check_output(command))
    assert report["requests"] > 20
    speedup = report["pytorch_us"] / report["deckpilot_us"]
    assert abs(report["speedup_over_pytorch"] / speedup - 1) < 0.01
    ratio = report["deckpilot_us"] / report["onnxruntime_us"]
    assert abs(report["ratio_to_onnxruntime"] / ratio - 1) < 0.01
