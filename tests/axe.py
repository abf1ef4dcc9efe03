"""Accessibility checks by axe-core."""

from pathlib import Path

from playwright.sync_api import Page

AXE = Path(__file__).parents[1] / "labeling/editor/node_modules/axe-core/axe.min.js"


def serious_findings(page: Page) -> list[str]:
    """The page's serious and critical violations, one for each element at fault."""
    # Evaluated rather than added as a script, so that the page's content security policy stays on.
    page.evaluate(f"() => {{ if (!window.axe) {{ {AXE.read_text('utf-8')}\n}} }}")
    violations = page.evaluate("async () => (await axe.run({ resultTypes: ['violations'] })).violations")
    return [
        f"{rule['id']} ({rule['impact']}) at {node['target'][0]}: {' '.join(node['failureSummary'].split())}"
        for rule in violations
        for node in rule["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
