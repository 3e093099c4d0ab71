"""`lossbook homework`: sheets for students and lecturers, laid out as a course for nbgrader."""
