# What `stackgen doctor` looks for in logs. docs/doctor.md has the keys.

# distutils' test programs, which mpi4py runs aloud, are expected to fail.
marks:
  - {name: log, value: probe, match: '_configtest\.c -o _configtest\.o'}
  - {name: log, value: unknown, match: 'removing: _configtest\.c'}
