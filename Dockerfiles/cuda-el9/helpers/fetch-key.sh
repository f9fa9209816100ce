#!/bin/sh
# Written by stackgen. fetch-key.sh VENDOR URL FINGERPRINT FILE: keeps only the key with that fingerprint.
set -eu
keys=$(mktemp -d)
curl -fsSL --retry 3 -o "$keys/download" "$2"
gpg --homedir "$keys" --batch --no-autostart --import "$keys/download"
gpg --homedir "$keys" --batch --armor --export "$3" > "$keys/known"
[ -s "$keys/known" ] || { echo "stackgen: $1: the key of the repository is not $3" >&2; exit 1; }
install -D -m 644 "$keys/known" "$4"
