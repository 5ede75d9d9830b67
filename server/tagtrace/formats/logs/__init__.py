"""The parts of the response log reader."""
