"""From a lesson's file to a `Lesson`. Its text is only ever parsed, and never run."""
