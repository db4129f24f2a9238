"""The job runner, the schedule, the predictor, and one module per kind of job."""
