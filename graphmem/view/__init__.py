"""The data and the page for the browser."""
