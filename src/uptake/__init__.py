"""Uptake tracks which RL post-training methods reach the open-source training frameworks."""
