"""Work that runs unattended: the queue, schedules and workers."""
