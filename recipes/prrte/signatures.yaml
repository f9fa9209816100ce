# What `stackgen doctor` looks for in logs. docs/doctor.md has the keys.

launcher_noise: ['^PRTE[_ ]ERROR']

signatures:
  - rule: lto-refused
    package: prrte
    match: 'Configure has detected the presence of the -flto'
    message: the PRRTE in Open MPI 5.0.6 and 5.0.7 refuses -flto, which RPM's default flags hold
    fix: Drop -flto; in a spec, with `%global _lto_cflags %{{nil}}`.
  - rule: pmix-too-new
    package: prrte
    match: "undefined reference to [`']pmix_show_help_add_dir'"
    message: the PRRTE 3 in Open MPI 5.0 does not build with PMIx 6
    fix: Use PMIx 5, or the bundled one.
