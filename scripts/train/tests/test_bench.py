import json
import subprocess
import sys

from conftest import SHIPPED


def test_the_benchmark_gets_the_same_work_from_all_four_and_prints_its_ratios():
    command = [sys.executable, "-m", "deckpilot_train.bench", "--model", SHIPPED, "--games", "2", "--rounds", "1"]
    report = json.loads(subprocess.check_output([*command, "--json"]))
    assert report["requests"] > 20
    assert abs(report["speedup_over_pytorch"] * report["deckpilot_us"] / report["pytorch_us"] - 1) < 0.01
    assert abs(report["ratio_to_onnxruntime"] * report["onnxruntime_us"] / report["deckpilot_us"] - 1) < 0.01
