"""A run's search when its target is a package, a repository, a folder or a PDF, and the PDFs of any manual."""

from collections.abc import Mapping
from dataclasses import replace

from arpent.core.messages import Message
from arpent.core.responses import Failure
from arpent.core.urls import host_of, registrable_domain
from arpent.db.holding import current_job
from arpent.harvests.locate.asked_edition import version_of
from arpent.harvests.locate.hints import rate_address
from arpent.harvests.locate.locator import Locator
from arpent.harvests.locate.roots import Vendor
from arpent.harvests.models.editions import is_within, version_name
from arpent.harvests.models.findings import Cause, Conclusion, Findings, Obstacle, Omission
from arpent.harvests.models.products import Resolution, Verdict
from arpent.harvests.run.services import Services
from arpent.harvests.run.verdicts import conclude
from arpent.harvests.sources.files import FilePages
from arpent.harvests.sources.folders import harvest_folder
from arpent.harvests.sources.packages import Release, look_up
from arpent.harvests.sources.pdfs import PdfHarvest, is_named_pdf, is_pdf
from arpent.harvests.sources.repositories import harvest_repository
from arpent.harvests.sources.targets import Folder, Package, Repository, Source, read_repository
from arpent.harvests.vendor.home import settle
from arpent.harvests.vendor.names import vendor_key
from arpent.harvests.vendor.targets import is_place

# After these, a package's next link is tried. A link that only fails for now is not replaced by a poorer one.
_NO_MANUAL_THERE = ("nothing_at_address", "no_documentation", "too_few_pages", Cause.NOT_FOUND)


class SourceSearch:
    def __init__(self, services: Services, locator: Locator, earlier_harvest: int | None) -> None:
        self._services, self._locator, self._explorer = services, locator, locator.explorer
        self._files = FilePages(services, locator.explorer.writer)
        self._pdfs = PdfHarvest(services, self._files, earlier_harvest)
        self._closed: list[Obstacle] = []
        self._no_place: Conclusion | None = None
        self._version: str | None = None  # of the files

    def added_to(self, found: Findings) -> Findings:
        """Adds its own findings. A PDF that the search met as an obstacle has since been read."""
        doubts = [each for each in found.doubts if not (each.cause == Cause.NOT_A_PAGE and each.url in self.omitted)]
        found = replace(found, doubts=doubts, no_domain=found.no_domain or self._no_place)
        return self._files.added_to(found.plus(Findings(closed_roots=self._closed)))

    @property
    def omitted(self) -> Mapping[str, Omission | None]:
        """Why each file that it met was left out, or None for a PDF that was saved."""
        return self._files.omitted

    def complete(self, result: Resolution) -> Resolution:
        """Gives the result with the places and the kinds of its files."""
        roots = self._files.roots
        if not roots:
            return result
        return replace(
            result,
            doc_roots=(*result.doc_roots, *roots),
            manifest="+".join(dict.fromkeys(filter(None, (result.manifest, *roots.values())))),
            version=result.version or self._version or self._services.options.version,
        )

    async def harvest(self, source: Source) -> None:
        if isinstance(source, Folder):
            await self._folder(source)
            return
        if isinstance(source, Package):
            await self._package(source)
        else:
            await self._repository(source)
        # A repository's page is never asked for by itself. It is gone once a whole harvest no longer has it.
        conclusion = self._conclusion()
        is_whole = self._files.roots or conclusion.verdict.is_success or conclusion.verdict == Verdict.TRULY_EMPTY
        unread = next(iter(self._closed), None if is_whole else Obstacle(Cause.NOT_ASKED, source.place))
        self._files.account_for(lambda url: "/blob/" in url and read_repository(url) is not None, unread)

    async def start_at(self, url: str) -> None:
        """Harvests an address that may be a PDF's."""
        if is_named_pdf(url) or is_pdf(await self._services.pages.response(url)):
            async with self._services.log.stage("crawl"):
                if await self._pdfs.fetch(url, is_promised=True):
                    return
        await self._locator.start_at(url)

    async def read_pdfs(self) -> None:
        """Reads the PDFs that the search has met. A page that only lists them is no manual, and was not saved."""
        explorer, pages = self._explorer, self._services.pages
        if self._services.options.list_only:
            return
        named = [each.url for each in explorer.findings.doubts if each.cause == Cause.NOT_A_PAGE]
        named = [url for url in named if (response := pages.opened(url)) and is_pdf(response)]
        if explorer.findings.counts.saved < self._services.settings.min_pages:
            for url in (url for url, outcome in explorer.outcomes if outcome == "found" and rate_address(url)):
                domain, (_, summary) = registrable_domain(host_of(url)), await pages.open(url)
                named += (
                    each for each in summary.links if is_named_pdf(each) and registrable_domain(host_of(each)) == domain
                )
        left_out = (each for root in explorer.roots if root.crawl for each in root.crawl.omissions)
        met = (url for cause, url in left_out if cause == Omission.UNREAD_FILE and is_named_pdf(url))
        await self._pdfs.follow_links(named, met, explorer.versions.keeps)

    def _conclusion(self) -> Conclusion:
        return conclude(self.added_to(self._explorer.findings), self._services.settings.min_pages)

    async def _folder(self, folder: Folder) -> None:
        obstacle: Obstacle | None = Obstacle(Cause.LOCAL_ONLY, folder.place)
        if current_job.get() is None:  # whoever queued a job, its worker is a server
            async with self._services.log.stage("crawl"):
                obstacle = await harvest_folder(self._files, self._pdfs, folder.path)
        self._closed += filter(None, [obstacle])
        self._files.account_for(lambda url: True, obstacle)

    async def _repository(self, repository: Repository, release: str = "", name: str = "") -> None:
        """Reads it at the tag of a package's release, where it has one, or at that of the version that is asked."""
        asked = self._services.options.version
        number = version_name(release or asked or "")
        tags = [f"v{number}", number, *([f"{name}@{number}", f"{name}-{number}"] * bool(name))] * bool(number)
        read = await harvest_repository(self._services, self._files, repository, tags, needs_tag=bool(asked))
        if isinstance(read, Obstacle) and read.cause == Cause.NOT_FOUND and asked:
            message = Message("Version {version} of the documentation was not found.", version=asked)
            self._no_place = Conclusion(Verdict.UNRESOLVED, "no_such_version", message)
        if isinstance(read, Obstacle):
            self._closed.append(read)
        elif read in tags:
            self._version = number

    async def _package(self, package: Package) -> None:
        services, asked = self._services, version_name(self._services.options.version or "")
        package = replace(package, version=package.version or (asked if asked[:1].isdigit() else ""))
        async with services.log.stage("domain") as stage:
            release = await look_up(services, stage, package)
        if isinstance(release, Conclusion):
            self._no_place = release
            self._files.warnings += [release.message] * bool(self._files.writer.history.size)
            return
        self._locator.vendor = Vendor(vendor_key(package.short_name))
        self._explorer.edition.prefer(package.version)
        links = list(dict.fromkeys(filter(None, (release.documentation, release.home, release.repository))))
        if not links:
            message = Message("The package names no documentation, no home page and no repository on GitHub or GitLab.")
            self._no_place = Conclusion(Verdict.UNRESOLVED, "no_package_links", message)
        for link in links:
            await self._follow(link, package, release)
            if link == links[-1] or not await self._has_no_manual(link):
                break
            shown = link if isinstance(link, str) else link.url
            self._files.warnings.append(
                Message("{url} has no whole manual, so the package's next link was tried.", url=shown)
            )
            self._explorer.demote(slice(None))
            self._closed.clear()
        saved = [self._version, *(version_of(root.entry) for root in self._explorer.roots if root.size)]
        is_that_version = any(
            each and (is_within(each, package.version) or is_within(release.version, each)) for each in saved
        )
        if package.version and self._files.writer.count and not is_that_version:
            warning = Message("Nothing shows that these pages are those of version {version}.", version=package.version)
            self._files.warnings.append(warning)

    async def _follow(self, link: str | Repository, package: Package, release: Release) -> None:
        if isinstance(link, Repository):
            await self._repository(link, release.version if package.version else "", package.name)
            return
        url = await settle(self._services.pages, link)
        if link == release.documentation or is_place(link):
            self._locator.vendor = replace(self._locator.vendor, typed=url)
            await self.start_at(url)
        else:
            await self._locator.start_from_home(url)

    async def _has_no_manual(self, link: str | Repository) -> bool:
        """Whether a link is dead or leads to no manual. One whose host is gone is dead, unless it gave pages before."""
        response = await self._services.pages.response(link) if isinstance(link, str) else None
        has_no_host = response is not None and response.failure == Failure.DNS and not self._files.writer.history.size
        return has_no_host or self._conclusion().reason in _NO_MANUAL_THERE
