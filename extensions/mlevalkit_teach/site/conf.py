"""Sphinx's settings."""

from mlevalkit import __version__

project = "mlevalkit"
release = __version__
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.viewcode",
    "mlevalkit_teach.site.extension",
]

myst_enable_extensions = ["dollarmath", "html_image"]
myst_dmath_allow_digits = False  # so that $5 and $10 stay prices
myst_dmath_double_inline = True
myst_heading_anchors = 4
highlight_language = "text"
smartquotes = False  # it would turn a --flag into a dash

default_role = "code"
add_module_names = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "Evaluating classifiers"
html_math_renderer = "mathml"
html_copy_source = False
html_show_copyright = False
html_css_files = ["explorer.css", "site.css", "study.css"]
html_js_files = ["explorer.js", "site.js", "build.js", "python.js", "study.js", "audits.js"]
html_js_files += ["search.js"]
html_theme_options = {
    "light_css_variables": {
        f"color-brand-{part}": "#00654a" for part in ("primary", "content", "visited")
    }
    | {"mk-figure-filter": "none"},
    "dark_css_variables": {
        f"color-brand-{part}": "#5fd0ae" for part in ("primary", "content", "visited")
    }
    | {"mk-figure-filter": "invert(0.92) hue-rotate(180deg)"},
}
