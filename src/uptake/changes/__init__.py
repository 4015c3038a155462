"""What changed between two analyses: the events to announce, and the losses to distrust."""
