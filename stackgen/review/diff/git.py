"""REV:PATH, copied out of git into a scratch folder together with the files that it names."""

import os
import posixpath
import subprocess

from stackgen.base.errors import Place, StackgenError
from stackgen.review.diff.sides import is_stack
from stackgen.review.read.files import decode, is_build_file, read_bytes
from stackgen.review.read.limits import MAX_BYTES
from stackgen.review.read.names import ARCHIVE


class Revision:
    def __init__(self, argument: str, scratch: str) -> None:
        self.argument = argument
        self.name, _, self._written = argument.partition(":")
        self.scratch = scratch
        self._tree = ""

    def label(self, path: str) -> str:
        return path.replace(self.scratch + os.sep, f"{self.name}:")

    def _git(self, *arguments: str) -> bytes:
        try:
            done = subprocess.run(
                ["git", "--literal-pathspecs", *arguments], capture_output=True, check=False
            )
        except FileNotFoundError:
            raise StackgenError("git is not installed", Place(self.argument), "REV:PATH needs it.") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            hint = "Give a file, a folder, or REV:PATH inside a git repository, as HEAD~1:stack.yaml."
            raise StackgenError(
                f"no such file, and git says: {said or 'no such revision'}", Place(self.argument), hint
            )
        return done.stdout

    def copy_out(self) -> str:
        """The path of the copy. PATH counts from the repository's top, as in git, or else from here."""
        here = os.fsdecode(self._git("rev-parse", "--show-prefix")).rstrip("\n")
        verify = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{self.name}^{{tree}}")
        self._tree = self._git(*verify).decode().strip()
        relative = self._written.startswith(("./", "../"))
        for start in [here] if relative else ["", here]:
            path = posixpath.normpath(posixpath.join(start, self._written))
            if self._copy(path, everything=False):
                copy = os.path.join(self.scratch, path)
                if os.path.isfile(copy):
                    self._copy_named_files(path, copy)
                return copy
        hint = "PATH counts from the top of the repository, or from here if it starts with ./"
        raise StackgenError(
            f"{self.name} has no such file, or no build file in such a folder", Place(self.argument), hint
        )

    def _copy(self, path: str, everything: bool) -> bool:
        """Plain files only, so that no link leads out of the scratch folder."""
        if path.startswith(("/", "../")) or path == "..":
            return False
        copied = False
        for row in self._git("ls-tree", "-r", "-l", "-z", "--full-tree", self._tree, "--", path).split(b"\0")[
            :-1
        ]:
            details, _, name = os.fsdecode(row).partition("\t")
            mode, _, blob, size = details.split()
            beside = "/site/" in f"/{name}" or ("/sources/" in f"/{name}" and not ARCHIVE.search(name))
            wanted = everything or name == path or beside or is_build_file(posixpath.basename(name))
            if not wanted or not mode.startswith("100") or ".." in name.split("/"):
                continue
            if int(size) > MAX_BYTES and not everything:
                raise StackgenError("the file is over the limit of 5 MB", Place(f"{self.name}:{name}"))
            os.makedirs(os.path.join(self.scratch, posixpath.dirname(name)), exist_ok=True)
            with open(os.path.join(self.scratch, name), "wb") as file:
                file.write(self._git("cat-file", "blob", blob))
            copied = True
        return copied

    def _copy_named_files(self, path: str, copy: str) -> None:
        text = decode(read_bytes(copy), copy)
        if not is_stack(path, text):
            if "%include" in text:
                self._copy_folder_of(path)
            return
        from stackgen.load.stackfile import parse_stack

        stack = parse_stack(text, copy)
        named = [*stack.recipes, *stack.templates]
        for choice in stack.packages.values():
            named += [
                *choice.patches,
                *([choice.source.path] if choice.source and choice.source.path else []),
            ]
        for name in named:
            self._copy(os.path.relpath(name, self.scratch), everything=True)

    def _copy_folder_of(self, path: str) -> None:
        listing = self._git(
            "ls-tree", "-l", "-z", "--full-tree", self._tree, "--", f"{posixpath.dirname(path) or '.'}/"
        )
        for row in listing.split(b"\0")[:-1][:200]:
            details, _, name = os.fsdecode(row).partition("\t")
            if details.startswith("100") and int(details.split()[3]) <= MAX_BYTES:
                self._copy(name, everything=True)
