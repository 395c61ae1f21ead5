"""Times Hazecast in Chromium against other libraries, one thread each, and prints a Markdown table."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
from cases import Case, Spec, Timing, make_case, read_station
from peers import PEERS, time_mlforecast, time_peer
from tables import other_tables

WORKLOADS = json.loads(Path(__file__).with_name("workloads.json").read_text())
ROOT = Path(__file__).parents[2]
IMPORT_RUNS, TABLE_RUNS, IMPORT_GOAL, TENSORFLOW_GOAL = 31, 5, 2, 20
AUTO_RUNS, AUTO_GOAL, TRAINING_HOURS = 3, 4, 26_304
HEADER = [
    "Shape",
    "Model",
    "Peer",
    "Peer, s",
    "Hazecast, s",
    "Ratio",
    "Goal",
    "Peer RMSE",
    "Hazecast RMSE",
    "Met",
]


class Driver:
    """The Node process that runs the browser and TensorFlow.js. A request and its answer are a line each."""

    def __init__(self, folder: Path, package: Path) -> None:
        self.folder = folder
        script = Path(os.environ["HAZECAST_BENCH_NODE"], "out/driver.js")
        self.process = subprocess.Popen(
            ["node", script, folder, package], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, **request: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(
            self.process.stdout.readline() or sys.exit("The browser run failed; its message is above.")
        )

    def fit(self, task: str, spec: Spec, case: Case, seed: int) -> Timing:
        for name, values in {"x": case.x, "y": case.y, "xTest": case.x_test}.items():
            values.tofile(self.folder / name)
        answer = self.ask(task=task, spec=spec, columns=case.columns, seed=seed)
        return Timing(answer["seconds"], np.array(answer["predicted"], dtype=np.float32))


@dataclass(frozen=True)
class Result:
    """The median time and the mean test error of some runs."""

    seconds: float
    rmse: float | None = None


def measure(runners: dict[str, Callable[[int], Timing]], case: Case, runs: int) -> dict[str, Result]:
    """The runners take turns, so that a busy spell slows them alike. Each run has its own seed."""
    rounds = [{name: runner(seed) for name, runner in runners.items()} for seed in range(runs)]
    return {
        name: Result(
            median(run[name].seconds for run in rounds),
            mean(case.rmse(run[name].predicted) for run in rounds),
        )
        for name in runners
    }


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def report(
    labels: list[str], peer: Result, ours: Result, goal: float | None, allowed: float | None = None
) -> None:
    """A goal is met at its ratio of times, with an error at most `allowed` times the peer's."""
    ratio = peer.seconds / ours.seconds
    accurate = not (allowed and peer.rmse and ours.rmse) or ours.rmse <= allowed * peer.rmse
    met = "" if goal is None else "too slow" if ratio < goal else "yes" if accurate else "less accurate"
    errors = ["" if result.rmse is None else f"{result.rmse:.2f}" for result in (peer, ours)]
    times = [f"{peer.seconds:.3f}", f"{ours.seconds:.3f}", f"{ratio:.1f}x", f"{goal}x" if goal else ""]
    print_row([*labels, *times, *errors, met])


def compare(
    driver: Driver, stations: list[Path], shape_name: str, name: str, options: argparse.Namespace
) -> None:
    shape, model = WORKLOADS["shapes"][shape_name], WORKLOADS["models"][name]
    spec, label = dict(model["spec"]), name
    if "trees" in spec and "treeShare" in shape:
        spec["trees"] = round(spec["trees"] * shape["treeShare"])
        label = f"{name}, {spec['trees']} trees"
    case = make_case(stations, shape, spec)
    peers = list(PEERS[name].items())[: None if options.all_peers or shape.get("allPeers") else 1]
    runners: dict[str, Callable[[int], Timing]] = {
        title: partial(time_peer, peer, spec, case) for title, peer in peers
    }
    runners["Hazecast"] = partial(driver.fit, "fit", spec, case)
    results = measure(runners, case, options.repeats or shape.get("runs", model["runs"]))
    ours = results.pop("Hazecast")

    labels, has_goal = [f"{shape['rows']:,} x {shape['columns']}", label], shape_name == "standard"
    fastest = min(results, key=lambda title: results[title].seconds)
    allowed = 1.05 if spec["kind"] == "lstm" else 1.02
    report([*labels, fastest], results[fastest], ours, model["goal"] if has_goal else None, allowed)
    if has_goal and name == "lstm-24" and not options.no_tensorflow:
        timing = driver.fit("tensorflow", spec, case, 0)
        report(
            [*labels, "TensorFlow.js"],
            Result(timing.seconds, case.rmse(timing.predicted)),
            ours,
            TENSORFLOW_GOAL,
        )


def compare_import(driver: Driver, name: str, table: bytes, runs: int, goal: float | None) -> None:
    (driver.folder / "station.csv").write_bytes(table)
    states = (("first call", False, 0), ("prepared", True, 0), ("third call", False, 2))
    for label, prepared, earlier in states:
        tasks = ("udsv", "read")
        rounds = [
            [driver.ask(task=task, prepared=prepared, earlierCalls=earlier)["seconds"] for task in tasks]
            for _ in range(runs)
        ]
        peer, ours = (Result(median(seconds)) for seconds in zip(*rounds, strict=True))
        report([f"{len(table) / 1e6:.1f} MB", f"{name}, {label}", "uDSV"], peer, ours, goal)


def compare_auto(driver: Driver, station: Path, runs: int) -> None:
    """The peer only fits, on the first three years. Hazecast also backtests the fourth and refits on all."""
    (driver.folder / "station.csv").write_bytes(station.read_bytes())
    levels = read_station(station)[:TRAINING_HOURS, 0].astype(np.float32)
    rounds = [(time_mlforecast(levels), driver.ask(task="auto")["seconds"]) for _ in range(runs)]
    peer, ours = (Result(median(seconds)) for seconds in zip(*rounds, strict=True))
    report(["48 leads", "auto, two workers", "mlforecast"], peer, ours, AUTO_GOAL)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benches/models", description=__doc__)
    models, shapes = [*WORKLOADS["models"], "import", "tables", "auto"], list(WORKLOADS["shapes"])
    parser.add_argument("--models", nargs="+", choices=models, default=models, help="all by default")
    parser.add_argument("--shapes", nargs="+", choices=shapes, default=shapes, help="all by default")
    parser.add_argument(
        "--repeats", type=int, choices=range(1, 100), metavar="N", help="runs of each, with N seeds"
    )
    parser.add_argument(
        "--all-peers", action="store_true", help="also try plain scikit-learn, and show the faster"
    )
    parser.add_argument("--no-tensorflow", action="store_true", help="leave out TensorFlow.js, which is slow")
    parser.add_argument("--package", type=Path, default=ROOT / "pkg/dist", help="the built package")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    stations = sorted(Path(os.environ.get("HAZECAST_DATA", ""), "studies/beijing").glob("PRSA_*.csv"))
    if len(stations) != 12:
        sys.exit("Set HAZECAST_DATA to a folder with the twelve Beijing Multi-Site files in studies/beijing.")
    if not (options.package / "index.js").exists():
        sys.exit(f"{options.package} has no built package. Run scripts/build first.")
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver(Path(folder), options.package.resolve())
        with driver.process:
            packages = [
                "scikit-learn",
                "scikit-learn-intelex",
                "xgboost-cpu",
                "lightgbm",
                "torch",
                "mlforecast",
            ]
            versions = [driver.ask(task="versions"), *(f"{name} {version(name)}" for name in packages)]
            print(f"{', '.join(versions)}.\n")
            print_row(HEADER)
            print_row(["---"] * 3 + ["---:"] * 6 + ["---"])
            if "import" in options.models:
                runs = options.repeats or IMPORT_RUNS
                compare_import(driver, "import", stations[0].read_bytes(), runs, IMPORT_GOAL)
            if "tables" in options.models:
                for name, table in other_tables(stations[0]).items():
                    compare_import(driver, name, table, options.repeats or TABLE_RUNS, None)
            if "auto" in options.models:
                compare_auto(driver, stations[0], options.repeats or AUTO_RUNS)
            for shape in options.shapes:
                for name in options.models:
                    if name in WORKLOADS["models"] and name not in WORKLOADS["shapes"][shape].get("skip", []):
                        compare(driver, stations, shape, name, options)


if __name__ == "__main__":
    main()
