"""How a command runs: state and drafts, rule declarations, hooks, prompts and timers."""
