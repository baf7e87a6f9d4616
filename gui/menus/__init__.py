"""Parts of the menu bar, which `gui.actions` puts together."""
