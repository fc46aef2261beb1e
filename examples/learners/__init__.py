"""One module for each model in train.py's table. Each has `run(job: Job) -> Result`."""
