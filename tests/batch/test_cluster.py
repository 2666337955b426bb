import os
import socket

import pytest
from distributed import LocalCluster

from vizextract import InputError, VizExtractError
from vizextract.batch.cluster import Cluster
from vizextract.batch.workers import WorkerError


def test_calls_share_a_process_fail_alone_and_end_with_the_scheduler():
    options = dict(host="127.0.0.1", protocol="tcp", dashboard_address="127.0.0.1:0", processes=False)
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as dask, Cluster(dask.scheduler_address, 3) as far:
        far.timeout = 60  # the first also bounds the search for a scheduler that has gone
        pid = far.call(os.getpid)
        with pytest.raises(InputError, match="ZeroDivisionError"):
            far.call(divmod, 1, 0)
        assert far.call(os.getpid) == pid != os.getpid()
        stale = f"import os, vizextract\nif os.getpid() == {pid}: raise vizextract.VizExtractError('old models')"
        assert far.call(exec, stale) is None and far.call(os.getpid) != pid
        far.timeout = 0.5
        with pytest.raises(WorkerError) as caught:
            far.call(exec, "while True: pass")
        assert caught.value.timed_out and far.threads() == 1
        dask.close()
        with pytest.raises(VizExtractError, match="the cluster at") as caught:
            far.call(os.getpid)
        assert not isinstance(caught.value, InputError)


def test_a_scheduler_that_is_not_there_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(VizExtractError, match="cannot reach a Dask scheduler"):
            Cluster(f"tcp://127.0.0.1:{unused.getsockname()[1]}", 0.3)
