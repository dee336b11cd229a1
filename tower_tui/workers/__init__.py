"""Starting and following workers: in BAT tabs, tmux windows or plain processes."""
