"""Higher-order knowledge tracing on any response log. ``docs/tracing-method.md`` has the method."""
