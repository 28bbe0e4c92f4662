"""Shahab, Shafait and Dengel, "Bayesian Approach to Photo Time-Stamp Recognition"."""
