"""Balance runs in other processes: a local pool, and a real Dask scheduler with two workers on the loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from simulating import BUFFKIT, DUEL, HOST, HOSTED
from waiting import PATIENCE, eventually

import buffkit
from buffkit import balance, limits

# The first run to come here leaves its process's id in the file, and then does `then`.
ONCE = """
    try:
        with open({path!r}, "x") as file:
            file.write(str(os.getpid()))
    except FileExistsError:
        return
    {then}
"""


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False).stdout
    return not state.strip().startswith("Z")


@pytest.fixture
def start():
    started = []

    def start(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        started.append(subprocess.Popen(list(map(str, arguments)), text=True, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def hosted(write, start, tmp_path):
    """Start `sim` with a host whose `mishap` does this, and which is not where a worker would look for it."""

    def hosted(then, *options, host="game/host.py", command="sim"):
        write(HOST.format(mishap=ONCE.format(path=str(tmp_path / "pid"), then=then)), "game/host.py")
        return start(*BUFFKIT, command, write(HOSTED, "duel.yaml"), "--host", host, "--json", *options, cwd=tmp_path)

    return hosted


def ended(process):
    out, errors = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in errors and "Warning" not in errors, errors
    return SimpleNamespace(code=process.returncode, out=out, errors=errors)


def worker_in(folder):
    return int(eventually(lambda: (folder / "pid").exists() and (folder / "pid").read_text()))


def test_any_number_of_workers_prints_the_same(hosted, tmp_path):
    options = ("--precision", "5%", "--vary", "stats.aim=0.4")
    one = ended(hosted("pass", *options, "--workers", 1, "--csv", "one.csv"))
    three = ended(hosted("pass", *options, "--workers", 3, "--csv", "three.csv", host="game.host"))
    assert one.code == 0 and one.out == three.out and json.loads(one.out)["runs"] == 400
    assert (tmp_path / "one.csv").read_bytes() == (tmp_path / "three.csv").read_bytes()


TUNING = ("--vary", "stats.aim=10%..90%", "--target", "win_rate.blue=50%")


def test_any_number_of_workers_tunes_the_same(hosted):
    one, three = (ended(hosted("pass", *TUNING, "--runs", 60, "--workers", n, command="tune")) for n in (1, 3))
    assert one.code == 0 and one.out == three.out and json.loads(one.out)["found"]


def test_ctrl_c_stops_a_search_and_writes_nothing(hosted, tmp_path):
    process = hosted("time.sleep(600)", *TUNING, "--workers", 1, "--write", command="tune")
    worker = worker_in(tmp_path)
    os.killpg(process.pid, signal.SIGINT)
    result = ended(process)
    assert (result.code, json.loads(result.out)["partial"]) == (130, True) and not is_running(worker)
    assert (tmp_path / "duel.yaml").read_text() == HOSTED.lstrip()


def hold_fire(world, me):
    return "shoot" if world.time >= 1 else None


def test_python_gives_the_same_in_a_pool_with_a_function_for_a_plan(write):
    options = {"content": buffkit.load(write(DUEL)), "runs": 60, "plans": {"bob": hold_fire}}
    assert balance.simulate(**options).as_json() == balance.simulate(**options, workers=2).as_json()


def test_a_worker_that_crashes_is_a_clear_error(hosted):
    result = ended(hosted("os._exit(3)", "--workers", 2, "--runs", 100_000))
    assert result.code == 1 and "a worker process died" in result.errors
    assert not result.out or json.loads(result.out)["partial"]


def test_ctrl_c_stops_the_workers_and_prints_what_was_finished(hosted, tmp_path, write):
    process = hosted("pass", "--workers", 2, "--runs", 10**9, "--csv", "rows.csv")
    worker = worker_in(tmp_path)
    eventually(lambda: (tmp_path / "rows.csv").stat().st_size)
    os.killpg(process.pid, signal.SIGINT)
    result = ended(process)
    data = json.loads(result.out)
    assert (result.code, data["partial"], data["passed"]) == (130, True, False) and not is_running(worker)
    assert len((tmp_path / "rows.csv").read_text().splitlines()) == data["runs"] + 1
    whole = balance.simulate(buffkit.load(write(DUEL)), runs=data["runs"])
    assert data["win_rate"] == whole.as_json()["win_rate"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_worker_that_is_stuck_does_not_outlive_the_command(hosted, tmp_path, how):
    process = hosted("time.sleep(600)", "--workers", 1)
    worker = worker_in(tmp_path)
    process.send_signal(how)
    process.communicate(timeout=PATIENCE)
    eventually(lambda: not is_running(worker))


def test_in_python_ctrl_c_is_still_an_interrupt_and_has_the_result(write):
    starts = []

    def tire(world, me):
        starts.append(world.seed)
        if len(set(starts)) > 30:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        balance.simulate(buffkit.load(write(DUEL)), plans={"ann": tire})
    assert caught.value.result.runs == 25 and "PARTIAL" in str(caught.value.result)


def test_a_terminal_shows_a_progress_bar_apart_from_the_result(write, start):
    screen, terminal = os.openpty()
    process = start(
        *BUFFKIT, "sim", write(DUEL), "--runs", 50, "--json", stderr=terminal, env={**os.environ, "TERM": "xterm"}
    )
    assert json.loads(process.communicate(timeout=PATIENCE)[0])["runs"] == 50
    shown = os.read(screen, 100_000)
    os.close(screen)
    os.close(terminal)
    assert b"Fighting" in shown


@pytest.fixture
def dask(start, tmp_path):
    def dask(workers, **schedulers_environment):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        card = tmp_path / "scheduler.json"
        program = (sys.executable, "-m", "dask")
        scheduler = start(
            *program,
            "scheduler",
            *local,
            "--port",
            0,
            "--scheduler-file",
            card,
            **quiet,
            env=os.environ | schedulers_environment,
        )
        address = json.loads(eventually(lambda: card.exists() and card.read_text().endswith("}") and card.read_text()))
        alone = ("--no-nanny", "--nthreads", 1, "--local-directory", tmp_path / "scratch")
        crew = [start(*program, "worker", address["address"], *local, *alone, **quiet) for _ in range(workers)]
        return SimpleNamespace(address=address["address"], scheduler=scheduler, workers=crew)

    return dask


def test_a_killed_dask_worker_loses_no_run_and_counts_none_twice(dask, hosted, tmp_path):
    cluster = dask(2)
    process = hosted("time.sleep(600)", "--runs", 600, "--cluster", cluster.address, "--csv", "dask.csv")
    [stuck] = [worker for worker in cluster.workers if worker.pid == worker_in(tmp_path)]
    stuck.kill()
    result = ended(process)
    local = ended(hosted("pass", "--runs", 600, "--workers", 2, "--csv", "pool.csv"))
    assert (result.code, result.out) == (0, local.out)
    assert (tmp_path / "dask.csv").read_bytes() == (tmp_path / "pool.csv").read_bytes()

    searches = [("--cluster", cluster.address), ("--workers", 1)]
    far, near = (ended(hosted("pass", *TUNING, "--runs", 30, *where, command="tune")) for where in searches)
    assert (far.code, far.out) == (0, near.out)

    (tmp_path / "pid").unlink()
    process = hosted("time.sleep(600)", "--cluster", cluster.address)
    worker_in(tmp_path)
    cluster.scheduler.kill()
    result = ended(process)
    assert result.code == 1 and "lost the connection to the Dask scheduler" in result.errors


def test_a_scheduler_that_lacks_buffkit_is_named_as_the_cause(dask, write):
    hiding = write("raise ModuleNotFoundError('buffkit')", "hiding/buffkit.py").parent
    cluster = dask(1, PYTHONPATH=str(hiding))
    with pytest.raises(balance.SimulationError, match="the scheduler, like its workers, needs"):
        balance.simulate(buffkit.load(write(DUEL)), runs=25, cluster=cluster.address)


def test_a_cluster_with_no_worker_is_a_clear_error(dask, write, monkeypatch):
    monkeypatch.setattr(limits, "CLUSTER_IDLE_SECONDS", 0)
    with pytest.raises(balance.SimulationError, match="has had no worker") as caught:
        balance.simulate(buffkit.load(write(DUEL)), cluster=dask(0).address)
    assert caught.value.result.runs == 0


@pytest.mark.parametrize("listens", [False, True], ids=["refusing", "silent"])
def test_a_cluster_that_cannot_be_reached_is_a_clear_error(write, start, listens):
    hasty = "from buffkit import limits; limits.CLUSTER_SECONDS = 1; from buffkit.cli.main import main; main()"
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listens:
            held.listen()
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        result = ended(start(sys.executable, "-c", hasty, "sim", write(DUEL), "--cluster", address))
    assert (result.code, result.out) == (1, "") and f"cannot reach a Dask scheduler at {address}" in result.errors
