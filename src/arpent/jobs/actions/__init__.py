"""What a user can do with jobs and schedules."""
