"""Time-stamps on photographs and paper."""
