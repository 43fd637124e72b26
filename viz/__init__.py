"""The browser page's template, script and styles."""
