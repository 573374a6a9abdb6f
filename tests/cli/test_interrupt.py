import signal
import subprocess
import sys

from simgraph.loaders.demo.sets import load_demo


def test_ctrl_c_ends_a_command_that_has_loaded_its_libraries(store):
    load_demo(store, "movies")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([sys.executable, "-m", "simgraph.cli", "rate"], **pipes) as asking:
        asking.stdout.read(1)
        asking.send_signal(signal.SIGINT)
        assert asking.wait(60) == -signal.SIGINT
