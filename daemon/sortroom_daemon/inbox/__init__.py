"""What lies in the inboxes, and when each file is ready to be taken."""
