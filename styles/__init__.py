"""The stylesheets, shipped as the package `tower_tui_styles`."""
