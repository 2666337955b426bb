import os
import signal
import threading
import time
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vizextract import InputError
from vizextract.batch.workers import AHEAD, WorkerError, Workers, in_order

DIE = "import os; os.kill(os.getpid(), 9)"


@pytest.fixture
def workers():
    with Workers(60) as workers:
        yield workers


def test_one_process_serves_call_after_call_and_ends_with_the_pool():
    with Workers(60) as workers:
        pid = workers.call(os.getpid)
        assert workers.call(len, b"x" * 10**6) == 10**6
        assert workers.call(os.getpid) == pid != os.getpid()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
    with pytest.raises(WorkerError, match="stopped"):
        workers.call(os.getpid)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("from vizextract import InputError; print('noise'); raise InputError('damaged')", "^damaged$"),
        ("1 / 0", "failed with ZeroDivisionError"),
        ("input()", "failed with EOFError"),
    ],
)
def test_an_error_comes_back_and_costs_no_process(workers, code, message):
    pid = workers.call(os.getpid)
    with pytest.raises(InputError, match=message):
        workers.call(exec, code)
    assert workers.call(os.getpid) == pid


def test_a_hang_is_ended_and_not_tried_again(tmp_path):
    with Workers(1) as workers:
        with pytest.raises(WorkerError, match="more than 1 s") as caught:
            workers.call(exec, f"open({str(tmp_path / 'tries')!r}, 'a').write('.')\nwhile True: pass")
        assert caught.value.timed_out and (tmp_path / "tries").read_text() == "."
        assert workers.call(abs, -1) == 1


def test_a_crash_is_tried_once_more(workers, tmp_path):
    with pytest.raises(WorkerError, match="crashed") as caught:
        workers.call(exec, f"open({str(tmp_path / 'tries')!r}, 'a').write('.'); {DIE}")
    assert not caught.value.timed_out and (tmp_path / "tries").read_text() == ".."


def test_no_call_is_blamed_for_workers_that_died_idle(workers, tmp_path):
    meet = "import os, time\nopen(f'{0}/{{os.getpid()}}', 'w')\nwhile len(os.listdir('{0}')) < 2: time.sleep(0.01)"
    list(in_order(lambda code: workers.call(exec, code), [meet.format(tmp_path)] * 2, 2))
    for pid in os.listdir(tmp_path):
        os.kill(int(pid), signal.SIGKILL)
    assert workers.call(abs, -1) == 1


def test_closing_ends_a_call_under_way(workers):
    threading.Timer(0.3, workers.close).start()
    with pytest.raises(WorkerError, match="stopped"):
        workers.call(time.sleep, 50)


@given(st.lists(st.integers(0, 3), max_size=12), st.integers(1, 4))
def test_answers_keep_the_order_of_the_jobs(delays, threads):
    jobs = list(enumerate(delays))
    assert list(in_order(lambda job: time.sleep(job[1] / 2000) or job, jobs, threads)) == jobs


def test_a_slow_job_lets_only_so_many_pass():
    jobs = count()
    answers = in_order(lambda job: time.sleep(0.3 * (job == 0)) or job, jobs, 2)
    assert next(answers) == 0 and next(jobs) <= 2 * AHEAD + 1
    answers.close()
