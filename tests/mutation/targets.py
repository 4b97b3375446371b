"""The rules that are mutated, each with the tests that answer for it."""


def _files(folder, names):
    return [f"{folder}/{name}.py" for name in names.split()]


_ORDERS = [
    "tests/core/trust",
    *_files("tests/core/changes", "test_admission test_deciding actions/test_flags test_proposing"),
    *_files("tests/core/recall", "gate/test_remembering test_marks"),
    *_files("tests/core/recall/superseding", "test_marking test_restoring"),
]
_GOALS = [
    "tests/core/progress",
    *_files("tests/console/cli/commands/goals", "test_checkpoints test_obligations test_quota"),
]

TARGETS = {
    "tiers": (
        _files("core/trust", "tiers protection demotion") + _files("core/changes", "admission"),
        _ORDERS,
    ),
    "rollback": (
        _files("core/changes/undo", "rollback rollback_plan undoing reverting"),
        [
            "tests/core/changes/undo",
            *_files("tests/core/changes", "actions/test_moving test_file_kinds test_outside"),
            *_files("tests/core/changes", "test_outcomes test_deciding"),
            *_files("tests/core/trust", "test_readiness"),
            *_files("tests/core/recall", "test_marks superseding/test_marking"),
            *_files("tests/core/recall", "superseding/test_restoring"),
        ],
    ),
    "checkpoint": (["core/progress/rules/checkpoint.py"], _GOALS),
    "spend": (["core/progress/quota.py"], _GOALS),
    "closure": (
        _files("core/closure", "gate verdict")
        + _files("core/closure/measure", "claim_checks patch_checks methods/command"),
        _files("tests/core/closure", "test_gate")
        + _files("tests/core/closure/measure", "test_claim_checks test_patch_checks")
        + _files("tests/core/closure/measure/methods", "test_command test_grep"),
    ),
}
