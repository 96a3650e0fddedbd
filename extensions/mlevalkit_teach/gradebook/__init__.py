"""From results to students: the table of marks, written marks, feedback and the LMS's files."""
