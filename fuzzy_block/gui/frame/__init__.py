"""What the scatter, scope and rules windows share: toolbar, state of the run, and exports."""
