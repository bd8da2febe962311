"""What `check` says of students' answers."""
