"""The data that every layer shares: state, events, effects, decisions and the log. No I/O."""
