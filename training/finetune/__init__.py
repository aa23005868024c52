"""Fine-tuning on a user's own reactions. `job.finetune` is the way in."""
