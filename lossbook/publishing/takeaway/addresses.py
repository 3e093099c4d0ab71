"""Where the book's source and site are, if the build was told."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote

from lossbook.publishing import BookError

# An address goes into a shell command, so it may hold nothing that a shell would act on.
ADDRESS = re.compile(r"https?://[\w.-]+(:\d+)?(/[\w.~%+@/-]*)?")
GITHUB = re.compile(r"https://github\.com/([^/]+/[^/]+)")
# As git or a browser shows a repository on GitHub, or just its owner and name.
ON_GITHUB = re.compile(
    r"(?:(?:https?://|ssh://)?(?:git@|www\.)?github\.com[:/])?"
    r"(?P<name>[\w-]+/[\w.-]+?)(?:\.git)?(?:/(?:tree|blob)/\S*|/?(?:[?#]\S*)?)",
    re.IGNORECASE,
)
# What follows a repository's address on another host, when it is cloned or a file is shown.
INSIDE = re.compile(r"\.git$|(/-)?/(tree|blob)/.*")
# A browser that opens the site shows the address of its front page.
FRONT_PAGE = re.compile(r"/(index|book/welcome)\.html$")
# Colab opens a notebook from GitHub, but not from a site. pages.yml puts the downloads here.
COLAB_BRANCH = "lossbook-colab"


@dataclass(frozen=True)
class Addresses:
    """The repository and the site, each without a final slash, or empty if unknown."""

    repository: str
    site: str

    @classmethod
    def parse(cls, repository: str | None, site: str | None) -> Self:
        """Check and tidy the addresses as they were typed."""
        if github := ON_GITHUB.fullmatch((repository or "").strip()):
            repository = f"https://github.com/{github['name']}"
        repository = INSIDE.sub("", _checked("--repository", repository))
        if "//github.com/" in repository and not GITHUB.fullmatch(repository):
            raise BookError(f"--repository takes https://github.com/OWNER/NAME, not {repository}.")
        site = FRONT_PAGE.sub("", _checked("--site-url", site))
        if site.endswith(".html"):
            raise BookError(f"--site-url takes the top of the site, but {site} is one page.")
        return cls(repository, site)

    def on_site(self, file: str) -> str:
        """Return the address of a file at the top of the site, or failing that its name."""
        return f"{self.site}/{file}" if self.site else file

    def source(self, file: str) -> str:
        """Return the address of a file in the repository's default branch, if there is one."""
        return f"{self.repository}/blob/HEAD/{quote(file)}" if self.repository else ""

    def colab(self, file: str) -> str:
        """Return the address that opens a notebook in Colab, if it could get the package there."""
        github = GITHUB.fullmatch(self.repository)
        if not (github and self.site):
            return ""
        path = f"{github[1]}/blob/{COLAB_BRANCH}/{quote(file)}"
        return f"https://colab.research.google.com/github/{path}"


def _checked(option: str, address: str | None) -> str:
    address = (address or "").strip()
    if address and not ADDRESS.fullmatch(address):
        raise BookError(
            f"{option} takes a web address that starts with https:// or http:// and has no "
            f"spaces, quotes, query or password, but was given {address!r}."
        )
    return address.rstrip("/")
