"""The ways in which a whole site can be out of sight."""

from support.web import HANG_UP, Answer, redirect, text

SIGN_IN = '<title>Sign in</title><form><input type="password"></form>'
NOTICE = "<title>Back in a tick</title><p>The kettle is on.</p>"
CHALLENGE = "<title>Just a moment...</title>"


def everywhere(answer):
    return lambda request: Answer(status=404) if request.path == "/robots.txt" else answer


def sent_to(path, page):
    return lambda request: page if request.path in (path, "/robots.txt") else redirect(path, 302)


def with_public_terms(request):
    public = {"/login": SIGN_IN + '<a href="/terms">Terms</a>', "/terms": "<title>Terms</title>", "/robots.txt": ""}
    return public.get(request.path, redirect("/login", 302))


OUTAGES = {
    "login": sent_to("/login", SIGN_IN),
    "login with public pages": with_public_terms,
    "password": everywhere(Answer(status=401)),
    "challenge": everywhere(CHALLENGE),
    "maintenance": everywhere("<title>Down for maintenance</title>"),
    "notice": everywhere(NOTICE),
    "notice in plain text": everywhere(text("Back in a tick")),
    "notice under the home page's title": everywhere(
        '<title>The page at / here</title><h1>One moment</h1><a href="/status">Status</a> <a href="/help">Help</a>'
    ),
    "redirect to a notice": sent_to("/soon", NOTICE),
    "server error": everywhere(Answer(status=502)),
    "no answer": everywhere(HANG_UP),
    "closed to arpent": lambda request: text("User-agent: arpent\nDisallow: /"),
}
