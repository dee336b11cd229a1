"""The dashboard. It renders snapshots and sends events, and decides nothing."""
