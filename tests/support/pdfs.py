"""Small PDF files, written by hand with the standard fonts."""

from support.web import Answer

_FONTS = {"text": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}
SCAN = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def put(text, y, x=72, font="text", size=10):
    escaped = text.replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} {size} Tf {x} {y} Td ({escaped}) Tj ET\n"


def pdf(pages, bookmarks=(), *, title="", locked=False):
    """From each page's drawing commands, and (title, page) bookmarks."""
    fonts = " ".join(f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} >>" for key, name in _FONTS.items())
    first_mark = 6 + 2 * len(pages)
    last_mark = first_mark + len(bookmarks) - 1
    kids = " ".join(f"{6 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] >>",
        f"<< /First {first_mark} 0 R /Last {last_mark} 0 R >>" if bookmarks else "<< >>",
        f"<< /Title ({title}) >>",
        f"<< /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>",
    ]
    for number, drawn in enumerate(pages):
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /Resources << /Font << {fonts} >> >> /Contents {7 + 2 * number} 0 R >>"
        )
        objects.append(f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream")
    for number, (name, page) in enumerate(bookmarks, first_mark):
        following = f"/Next {number + 1} 0 R" if number < last_mark else ""
        objects.append(f"<< /Title ({name}) /Parent 3 0 R {following} /Dest [{6 + 2 * page} 0 R /Fit] >>")
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    lock = "/Encrypt 5 0 R /ID [<00> <00>]" * locked
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R {lock} >>\nstartxref\n{len(text)}\n%%EOF\n"
    return f"{text}xref\n0 {len(objects) + 1}\n{table}{trailer}".encode("latin-1")


def sentences(subject, count=6):
    return [
        f"The {subject} number {'abcdefghij'[n] * 3} is cleaned with warm water and a soft brush." for n in range(count)
    ]


def sheet(lines):
    return "".join(put(line, 680 - 12 * number) for number, line in enumerate(lines))


def book(*chapters):
    """A long file: each chapter has a bookmark and seven pages, which have a running head."""
    pages = [
        put(f"Pump manual {7 * number + part + 1}", 760)
        + put(f"{number + 1} {name}", 710, font="bold", size=18) * (part == 0)
        + sheet(sentences(f"{name} part {'klmnopq'[part]}"))
        for number, name in enumerate(chapters)
        for part in range(7)
    ]
    return pdf(pages, [(name, 7 * number) for number, name in enumerate(chapters)], title="Pump manual")


def served(data, type="application/pdf"):
    return Answer(data, type=type)
