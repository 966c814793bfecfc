"""The hardware half: compile with CANN, launch through ACL, and judge what came back."""
