import _thread
import multiprocessing
import signal
import threading
import time

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import objdisc

POINTS = np.random.default_rng(0).random((400_000, 3))

# Each would take many minutes.
LONG_JOBS = {
    "lda": lambda: objdisc.lda(np.full((300, 300), 5), 50, sweeps=1_000_000),
    "spin images": lambda: objdisc.spin_images(POINTS, POINTS, support=2, raster=(5, 5)),
}


@pytest.mark.parametrize("job", LONG_JOBS)
def test_ctrl_c_stops_the_work(job):
    # A job in a shell's background starts with SIGINT ignored, and would never be interrupted.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can only run if the GIL is released.
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        LONG_JOBS[job]()
    for _ in range(100):
        used = time.process_time()
        time.sleep(0.1)
        if time.process_time() - used < 0.005:
            break
    else:
        pytest.fail("the work went on")
    assert objdisc.emd([1], [1], [[3]]) == 3


def test_the_number_of_threads_changes_no_result(room):
    objdisc.set_threads(1)
    alone = objdisc.segment(room).labels
    objdisc.set_threads(None)
    assert_array_equal(objdisc.segment(room).labels, alone)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_go_on(rooms, found):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        objects = pool.apply_async(found.model.classify, [rooms[0]]).get(timeout=60)
    assert [it.class_id for it in objects] == [it.class_id for it in found.model.classify(rooms[0])]
