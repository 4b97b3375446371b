"""The two halves of a recording: prepare before the reboot, and resume after it."""
