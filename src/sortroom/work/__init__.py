"""Analysis in worker processes: the jobs, the plugins that do them and the pool that guards them."""
