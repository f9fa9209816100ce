# What `stackgen doctor` looks for in logs. docs/doctor.md has the keys.

launcher_noise: ['^PMIX[_ ]ERROR']

signatures:
  - rule: pmix-listener-failed
    package: pmix
    match: "The PMIx server's listener thread failed to start"
    message: PMIx cannot start its server, as happens when it is built with munge and no munged runs
    fix: Set PMIX_MCA_psec=native, and check that the temporary folder can be written.
  - rule: pmix-without-munge
    severity: note
    package: pmix
    match: 'Framework: psec Component: munge'
    message: Slurm's PMIx offers munge, which this stack's PMIx lacks; it falls back on another method
    fix: Set PMIX_MCA_psec=native to silence this.
