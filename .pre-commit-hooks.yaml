- id: uptake-explain
  name: uptake explain
  description: Check launch scripts and configs against the keys of their RL framework.
  entry: uptake explain --follow --fail-on error
  language: python
  # Set `files` to your own launch scripts and configs: any other file is refused.
  files: (^|/)(run|train|launch)[^/]*\.(sh|slurm|sbatch)$
  require_serial: true
