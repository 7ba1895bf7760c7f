"""Sphinx's settings. `make site` builds the manual into build/site."""

project = html_title = "biaswatch"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme = "furo"
html_show_copyright = False
html_extra_path = ["schemas"]

# Links to headings are then written as on GitHub, and one that leads nowhere is a warning.
myst_heading_anchors = 4
# Prompts and answers keep the quotation marks that they were written with.
smartquotes = False
highlight_language = "text"

autodoc_typehints = "description"
autodoc_member_order = "bysource"
default_role = "code"
