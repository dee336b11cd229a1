"""The process that a launcher starts for an agent that speaks the Agent Client Protocol. The tower never imports it."""
