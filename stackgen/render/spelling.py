"""How each kind of file spells the steps that all of them share."""

from functools import lru_cache
from typing import NamedTuple

from stackgen.model.recipe import Proof
from stackgen.shell.proofs import check_words
from stackgen.shell.quoting import shell_word, shell_word_with, split_at_path


class ShellSpelling(NamedTuple):
    """Templates know it as `shell`. With a `variable`, that stands wherever a value holds the prefix."""

    prefix: str
    variable: str | None = "$prefix"
    # Whether a comment may stand inside a continued command.
    drops_comments: bool = False
    jobs: str = '-j"$(nproc)"'
    make: str = 'make -j"$(nproc)"'
    make_install: str = "make install"
    staging: str = ""

    def word(self, text: str) -> str:
        """`text` as one literal word."""
        return _word(text, self.prefix, self.variable)

    def expanded(self, text: str) -> str:
        """For text that the shell expands, as between double quotes."""
        return self.variable.join(split_at_path(text, self.prefix)) if self.variable else text

    def check(self, proof: Proof) -> str:
        return check_words(proof, self.word)

    @property
    def literal(self) -> "ShellSpelling":
        return self._replace(variable=None)


def spelling_for_rpm(prefix: str) -> ShellSpelling:
    """The filter `rpm_script` puts a macro in the prefix's place, which works inside any quotes."""
    return ShellSpelling(
        prefix,
        variable=None,
        jobs="%{?_smp_mflags}",
        make="%make_build",
        make_install="%make_install",
        staging='DESTDIR="$destdir" ',
    )


@lru_cache(4096)
def _word(text: str, prefix: str, variable: str | None) -> str:
    return shell_word_with(text, prefix, variable) if variable else shell_word(text)
