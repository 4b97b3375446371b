import subprocess
import time

import psutil

from signoff.core.system.process_tree import end_trees


def test_a_script_does_not_go_on_to_its_next_command_while_it_is_being_ended(tmp_path, monkeypatch):
    """Only the script's child has the mark, so the child is found first."""
    send = psutil.Process.send_signal
    monkeypatch.setattr(psutil.Process, "send_signal", lambda *to: send(*to) or time.sleep(0.1))
    script = f"MARK={tmp_path.name} sh -c 'echo started; exec sleep 60'; echo went on"
    wrapped = ["sh", "-c", 'sh -c "$0"; true', script]
    with subprocess.Popen(wrapped, stdout=subprocess.PIPE, start_new_session=True) as leader:
        assert leader.stdout.readline() == b"started\n"
        end_trees([("MARK", tmp_path.name)], [leader.pid])
        assert leader.stdout.read() == b""
