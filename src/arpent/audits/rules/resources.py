"""Rules about what a page loads, and about its own size."""

from arpent.audits.context.references import Loaded, ResourceFault
from arpent.audits.context.side_pages import is_side_page
from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.references import body_bytes, resource_count
from arpent.audits.models.issues import Severity
from arpent.audits.resources.answers import Verdict
from arpent.audits.rules.anchors import is_on_dev_host
from arpent.audits.rules.rule import RESOURCE_NEEDS, Need, PageScope, Rule, about, rule, with_words
from arpent.core.messages import Message
from arpent.core.references import ResourceKind
from arpent.core.responses import TEMPORARY, Failure
from arpent.core.urls import host_of, is_local_name, site_key
from arpent.sites.facts import Facts

_GOOGLEBOT_BYTES = 2_000_000  # of a page, a style sheet or a script, uncompressed
_HEAVY_BYTES = 500_000
_OVERSIZED_TIMES, _OVERSIZED_BYTES = 3, 50_000  # a phone's screen has up to three dots to a pixel
_WORTH_BYTES = 10_000  # below that, caching or compressing it saves next to nothing
_SVG = "image/svg+xml"
_CODE = (ResourceKind.STYLE, ResourceKind.SCRIPT)
_OF_CODE = (resource_count, Need.STYLES, Need.SCRIPT_FILES)
_OF_FILES = (*_OF_CODE, Need.IMAGES)


def _faults(page: Facts, site: SiteContext, fault: ResourceFault) -> str | None:
    faults = site.references.resource_faults(page, fault, site) if resource_count.of(page) else None
    return about(faults, with_words(faults)) if faults else None


def _server_faults(page: Facts, site: SiteContext, fault: ResourceFault) -> str | None:
    """Gives evidence with no objects: one setting of the server mends them all, whatever each release names them.

    A developer's copy says nothing of how the live server is set up.
    """
    words = with_words(site.references.resource_faults(page, fault, site)) if resource_count.of(page) else None
    return words if words and not is_local_name(host_of(page.url)) else None


def _broken(kind: ResourceKind, id: str, severity: Severity, summary: str, advice: str) -> Rule:
    def failure(each: Loaded, site: SiteContext) -> str | None:
        answer = each.answer
        if answer.verdict is not Verdict.BROKEN or each.use.kind != kind:
            return None
        return Failure(answer.failure).words if answer.failure else answer.detail or str(answer.status)

    def check(page: Facts, site: SiteContext) -> str | None:
        return _faults(page, site, failure)

    return rule(id, severity, PageScope.CONTENT, summary, advice, needs=[resource_count, RESOURCE_NEEDS[kind]])(check)


broken_stylesheet = _broken(
    ResourceKind.STYLE,
    "broken-stylesheet",
    Severity.ERROR,
    "A style sheet does not load",
    "Restore the file or remove its tag. Google renders the page with its styles, and sees the same broken layout as "
    "visitors do.",
)
broken_script = _broken(
    ResourceKind.SCRIPT,
    "broken-script",
    Severity.ERROR,
    "A script does not load",
    "Restore the file or remove its tag. Whatever the script adds to the page is missing, for visitors and for Google.",
)
broken_image = _broken(
    ResourceKind.IMAGE,
    "broken-image",
    Severity.ERROR,
    "An image does not load",
    "Restore the image, correct its address or remove it. Visitors see a gap, and image search has nothing to show.",
)
broken_font = _broken(
    ResourceKind.FONT,
    "broken-font",
    Severity.WARNING,
    "A preloaded font does not load",
    "Correct its address or remove the preload. Each visit now starts with an urgent request that fails.",
)
broken_media = _broken(
    ResourceKind.MEDIA,
    "broken-media",
    Severity.WARNING,
    "A video, a sound or an embedded file does not load",
    "Restore the file, correct its address or remove the player. Google needs to fetch a video's file to show its "
    "previews and key moments.",
)
broken_frame = _broken(
    ResourceKind.FRAME,
    "broken-frame",
    Severity.WARNING,
    "A frame does not load",
    "Correct the frame's address or remove it. Visitors see an error page inside this one.",
)


@rule(
    "page-too-large",
    Severity.WARNING,
    PageScope.CONTENT,
    "Larger than Googlebot reads",
    "Move inline scripts, styles and images to files of their own, or split the page. Googlebot reads the first 2 MB "
    "of the uncompressed HTML, and ignores the text and the links after that.",
    needs=[body_bytes],
)
def page_too_large(page: Facts, site: SiteContext) -> str | None:
    size = body_bytes.of(page) or 0
    if size <= _GOOGLEBOT_BYTES:
        return None
    return Message("{size} of HTML, over 2 MB", size=_size(size, at_least=page.cut))


@rule(
    "resource-too-large",
    Severity.WARNING,
    PageScope.INDEXABLE,
    "A script or a style sheet is larger than Googlebot reads",
    "Split it into smaller files. Googlebot reads the first 2 MB of each, uncompressed, and a script that is cut short "
    "does not run.",
    needs=_OF_CODE,
)
def resource_too_large(page: Facts, site: SiteContext) -> str | None:
    return None if is_side_page(page) else _faults(page, site, _too_large)  # a search page may load its whole index


@rule(
    "resource-blocked",
    Severity.WARNING,
    PageScope.INDEXABLE,
    "robots.txt keeps Googlebot from a resource",
    "Allow it in robots.txt if the page needs it. Google renders the page without the styles and scripts that it may "
    "not fetch, and leaves such an image out of image search.",
    needs=[resource_count, Need.RESOURCES, Need.ROBOTS_TXT],
)
def resource_blocked(page: Facts, site: SiteContext) -> str | None:
    return _faults(page, site, _blocked)


@rule(
    "resource-on-dev-host",
    Severity.WARNING,
    PageScope.CONTENT,
    "Loads from a development or staging host",
    "Load it from the public site. It may work on a developer's machine, and fail for visitors and for Google.",
    needs=[resource_count],
)
def resource_on_dev_host(page: Facts, site: SiteContext) -> str | None:
    return _faults(page, site, _on_dev_host)


@rule(
    "image-heavy",
    Severity.WARNING,
    PageScope.CONTENT,
    "An image weighs over 500 kB",
    "Resize it, compress it, or save it as WebP or AVIF. Images are often most of a page's weight, and a large one "
    "delays the Largest Contentful Paint.",
    needs=[resource_count, Need.IMAGES],
)
def image_heavy(page: Facts, site: SiteContext) -> str | None:
    return _faults(page, site, _heavy)


@rule(
    "image-oversized",
    Severity.NOTICE,
    PageScope.CONTENT,
    "An image is far larger than its box",
    "Serve a file nearer the size at which it is shown, or offer several sizes with srcset.",
    needs=[resource_count, Need.IMAGES],
)
def image_oversized(page: Facts, site: SiteContext) -> str | None:
    return _faults(page, site, _oversized)


@rule(
    "resource-redirect",
    Severity.NOTICE,
    PageScope.CONTENT,
    "Loads a resource that has moved",
    "Load it from its final address. Each redirect is one more round trip before the page can be shown.",
    needs=_OF_FILES,
)
def resource_redirect(page: Facts, site: SiteContext) -> str | None:
    return _faults(page, site, _moved)


@rule(
    "resource-uncompressed",
    Severity.NOTICE,
    PageScope.CONTENT,
    "A style sheet, a script or an SVG is sent uncompressed",
    "Turn on gzip or Brotli for text files, in the server or the CDN. Both browsers and Googlebot accept them.",
    needs=_OF_FILES,
    version=2,
)
def resource_uncompressed(page: Facts, site: SiteContext) -> str | None:
    return _server_faults(page, site, _uncompressed)


@rule(
    "resource-uncached",
    Severity.NOTICE,
    PageScope.CONTENT,
    "A resource has no cache lifetime",
    "Send Cache-Control with a long max-age for static files, and change a file's name when its content changes. "
    "Browsers then reuse it from page to page without asking again.",
    needs=_OF_FILES,
    version=2,
)
def resource_uncached(page: Facts, site: SiteContext) -> str | None:
    return _server_faults(page, site, _uncached)


def _too_large(each: Loaded, site: SiteContext) -> str | None:
    return _size_of(each) if (each.answer.bytes or 0) > _GOOGLEBOT_BYTES and each.use.kind in _CODE else None


def _blocked(each: Loaded, site: SiteContext) -> str | None:
    is_counter = 1 in (each.use.width, each.use.height)
    return "" if each.is_blocked and each.use.kind in (*_CODE, ResourceKind.IMAGE) and not is_counter else None


def _on_dev_host(each: Loaded, site: SiteContext) -> str | None:
    return "" if not each.is_own and is_on_dev_host(each.use.url, site) else None


def _heavy(each: Loaded, site: SiteContext) -> str | None:
    answer = each.answer
    if (answer.bytes or 0) <= _HEAVY_BYTES or each.use.kind != ResourceKind.IMAGE:
        return None
    return None if answer.is_compressed and answer.content_type == _SVG else _size_of(each)  # far less is sent


def _oversized(each: Loaded, site: SiteContext) -> str | None:
    use, answer = each.use, each.answer
    if not (use.width and answer.width and answer.height) or answer.content_type == _SVG:
        return None
    is_far_larger = answer.width > _OVERSIZED_TIMES * use.width and answer.height > _OVERSIZED_TIMES * use.height
    if not is_far_larger or (answer.bytes or 0) < _OVERSIZED_BYTES:
        return None
    return Message("{width} pixels wide, shown at {shown}", width=answer.width, shown=use.width)


def _moved(each: Loaded, site: SiteContext) -> str | None:
    answer = each.answer
    if (
        not (answer.final_url and answer.verdict is Verdict.SOUND and each.is_own)
        or each.use.kind == ResourceKind.FRAME
    ):
        return None
    # A temporary redirect to another host is how a site hands out signed addresses of its storage.
    is_signed = answer.first_status in TEMPORARY and site_key(answer.final_url) != site_key(each.use.url)
    return None if is_signed else f"{answer.first_status} → {answer.final_url}"


def _uncompressed(each: Loaded, site: SiteContext) -> str | None:
    answer = each.answer
    if answer.is_compressed or not each.is_own or (answer.bytes or 0) < _WORTH_BYTES:
        return None
    return _size_of(each) if each.use.kind in _CODE or answer.content_type == _SVG else None


def _uncached(each: Loaded, site: SiteContext) -> str | None:
    answer = each.answer
    if answer.has_lifetime or not each.is_own or (answer.bytes or 0) < _WORTH_BYTES:
        return None
    return None if each.use.kind in (ResourceKind.FRAME, ResourceKind.MEDIA) else ""


def _size_of(each: Loaded) -> str:
    return _size(each.answer.bytes or 0, at_least=bool(each.answer.detail))


def _size(count: int, *, at_least: bool) -> str:
    size = Message("{count} kB", count=round(count / 1000))
    return Message("{size} or more", size=size) if at_least else size
