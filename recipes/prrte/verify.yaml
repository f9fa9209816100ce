# How `stackgen verify` finds it. docs/cluster.md has the keys.
order: 50
library: 'libprrte\.so[.\d]*'
programs: [prte, prted]
# The bundled copy runs its build date on to its version.
version: {run: prte_info, shows: 'PRTE: (\d+\.\d+\.\d+?)(?=\d{4}-\d\d-\d\d|\D)'}
