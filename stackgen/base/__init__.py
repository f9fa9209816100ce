"""What every stage uses: errors, findings, versions, URLs, paths, text, digests and running a program."""
