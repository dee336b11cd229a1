"""One reader for each format of plan. Each is a function from a `Source` to a `SourcePlan`."""
