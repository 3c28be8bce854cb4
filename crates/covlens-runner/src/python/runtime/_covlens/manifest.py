"""What the binary asks of this process: above all, which files to measure."""

from __future__ import annotations

from os import F_OK, access, fsdecode, stat

from . import protocol


class Source:
    """A file that has an outline."""

    __slots__ = ("checksum", "path", "plan", "probe_count", "size")

    def __init__(self, fields: list[str]) -> None:
        self.path = protocol.unescape(fields[0])
        self.probe_count = int(fields[1])
        self.size = int(fields[2])
        self.checksum = int(fields[3])
        self.plan = fields[4]


def _is_mirror(folder: str) -> bool:
    return access(folder + ".covlens-mirror", F_OK)


class Manifest:
    def __init__(self, run_folder: str) -> None:
        self.run_folder = run_folder
        self.by_path: dict[str, Source] = {}
        self._by_size: dict[int, list[Source]] = {}
        settings = {}
        for line in fsdecode(protocol.read_file(run_folder + "/manifest")).split("\n")[:-1]:
            kind, *fields = line.split("\t")
            if kind != "file":
                settings[kind] = protocol.unescape(fields[0])
            elif fields[0] == "python":
                source = Source(fields[1:])
                self.by_path[source.path] = source
                self._by_size.setdefault(source.size, []).append(source)
        if settings["covlens"] != protocol.VERSION:
            raise OSError("the manifest is for another version of the runtime")
        self.root = settings["root"] + "/"
        self.cache = settings["cache"] + "/"
        # Probes that count store at every pass, so the binary sees a line run again.
        self.counts = settings["counts"] == "1" or "live" in settings
        self.is_selective = "selective" in settings
        self.is_edited = "edited" in settings
        self.is_switched = "switched" in settings
        self.probe_count = sum([source.probe_count for source in self.by_path.values()])

    def skipped(self, kind: str) -> set[str]:
        """The ids of the tests, or the paths of the files, that a selective run may leave out."""
        text = protocol.read_file(self.run_folder + "/skip").decode()
        entries = [line.partition("\t") for line in text.split("\n")]
        return {protocol.unescape(value) for its_kind, _, value in entries if its_kind == kind}

    def at(self, filename: str) -> Source | None:
        """The source that a path names in the plainest way."""
        if filename.startswith(self.root):
            return self.by_path.get(filename[len(self.root) :])
        return None

    def find(self, filename: str) -> Source | None:
        """The source that a path leads to, or of which it is a copy."""
        return (
            self.at(filename)
            or self._same_file_or_mirrored(filename)
            or self._installed_as(filename)
        )

    def _same_file_or_mirrored(self, filename: str) -> Source | None:
        try:
            wanted = stat(filename)
            for source in self._by_size.get(wanted.st_size, ()):
                other = stat(self.root + source.path)
                if (other.st_dev, other.st_ino) == (wanted.st_dev, wanted.st_ino):
                    return source
                if filename.endswith(source.path) and _is_mirror(filename[: -len(source.path)]):
                    return source
        except (OSError, ValueError):
            pass
        return None

    def _installed_as(self, filename: str) -> Source | None:
        _, is_installed, within = filename.rpartition("/site-packages/")
        if not is_installed:
            return None
        try:
            same_size = self._by_size.get(stat(filename).st_size, [])
        except OSError:
            return None
        twins = [source for source in same_size if f"/{source.path}".endswith("/" + within)]
        return twins[0] if len(twins) == 1 else self.importable_as(within)

    def importable_as(self, relative: str) -> Source | None:
        for folder in ("src/", "", "lib/"):
            source = self.by_path.get(folder + relative)
            if source:
                return source
        return None
