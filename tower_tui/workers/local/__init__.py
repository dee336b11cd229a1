"""Workers on this machine: plain processes and tmux windows."""
