"""The worker: it takes jobs from the queue, and runs each as its command would."""
