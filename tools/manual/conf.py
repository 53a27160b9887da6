"""Sphinx's settings. tools/docs runs it on a copy of the tree, whose README is the home page."""

import re
import sys
from pathlib import Path
from unittest.mock import MagicMock

from sphinx.application import Sphinx

sys.path.insert(0, str(Path(__file__).parents[2] / "python"))
sys.modules["anole._core"] = MagicMock()  # the docstrings need no compiled code

project = "Anole"
root_doc = "README"
include_patterns = ["*.md", "docs/**", "notices/*.md"]
extensions = ["myst_parser", "sphinx.ext.autodoc"]
myst_heading_anchors = 3
smartquotes = False
highlight_language = "text"

default_role = "literal"
autoclass_content = "both"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True

html_theme = "furo"
html_title = "Anole"
html_static_path = ["style.css"]
html_css_files = ["style.css"]
html_show_copyright = False
html_show_sphinx = False
html_copy_source = False


def add_sidebar(app: Sphinx, name: str, source: list[str]) -> None:
    """Turn the lists of docs/index.md into toctrees, so that the pages stay plain Markdown."""
    if name != root_doc:
        return
    sections = (app.srcdir / "docs/index.md").read_text().split("\n## ")[1:]
    source[0] += "\n```{toctree}\n:hidden:\ndocs/index\n```\n"
    for section in sections:
        caption = section.splitlines()[0]
        pages = "".join(f"docs/{page}\n" for page in re.findall(r"\]\((.*?)\.md\)", section))
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{pages}```\n"


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_sidebar)
