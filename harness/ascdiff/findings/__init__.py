"""What a run reports, as plain data: findings, their grouping, and the summary."""
