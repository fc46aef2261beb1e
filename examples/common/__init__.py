"""What all the learners share: their data, the training loop, network parts and pictures."""
