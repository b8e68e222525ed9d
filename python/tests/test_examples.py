import re
from pathlib import Path

import nbclient
import nbformat

PACKAGE = Path(__file__).resolve().parent.parent


def test_the_notebook_runs():
    notebook = nbformat.read(PACKAGE / "augment.ipynb", as_version=4)
    nbclient.execute(notebook)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("<svg" in output.get("data", {}).get("text/html", "") for output in outputs)


def test_the_manual_runs():
    page = (PACKAGE.parent / "docs" / "embedding.md").read_text()
    blocks = re.findall(r"(?ms)^```python\n(.*?)^```$", page)
    assert blocks
    exec("\n".join(blocks), {})  # noqa: S102
