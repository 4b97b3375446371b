"""What import-linter's contracts cannot say."""

import graphlib
import subprocess
import sys

import grimp


def test_no_module_imports_itself_by_way_of_others():
    """Imports inside functions and for type checking count too."""
    graph = grimp.build_graph("signoff", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("signoff.core.api.store") < order.index("signoff.console.app")


def test_the_inbox_is_drawn_before_what_writes_or_checks_fixes_is_loaded():
    script = "import sys, signoff.console.screens.inbox.screen; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    late = {"findings.gate", "changes.write_protocol", "notes.frontmatter", "notes.links"}
    assert {"rapidfuzz", *(f"signoff.core.{name}" for name in late)}.isdisjoint(loaded)
