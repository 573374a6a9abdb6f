"""The pages here are made up, and are served from this process."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from simgraph.graph import DataError, EdgeKind
from simgraph.loaders import load_subjects, read_draft
from simgraph.loaders.subjects import fetch
from simgraph.loaders.tables import ReadOptions


def page(title, head="", **sections):
    items = "".join(
        f"<dt><b>{label.replace('_', ' ')}</b></dt>\n<dd>{text}</dd>" for label, text in sections.items()
    )
    return (
        f"<!DOCTYPE html><html><head>{head}<title>{title}</title></head><body><dl>{items}</dl></body></html>"
    )


CZECH = page(
    "XA200 Sítě - základy - Fakulta informatiky",
    Rozsah="2/2/0",
    Vyučující='<a href="#">doc. Učitel A, Ph.D.</a>\n (přednášející)<br>'
    "Bc. Učitel B (cvičící)<br/>Učitel C (pomocník)",
    Garance="doc. Učitel A, Ph.D.<br>Katedra sítí – Fakulta informatiky<br>Kontaktní osoba: Učitel D",
    Předpoklady='<a href="#"><b>XA100</b> Logika, množiny (úvod)</a> &amp;&amp; ! XA300<br>Znalost jazyka C.',
    Omezení_zápisu_do_předmětu="Předmět je určen pouze studentům mateřských oborů.",
    Mateřské_obory="<ul><li>Sítě (program FI, B-IN)</li><li>Grafika</li></ul>",
    Cíle_předmětu="Porozumět &lt;sítím&gt;.<script>alert(1)</script>",
    Osnova="Směrování<br>Přenos\n   dat",
    Literatura="<dl><dt>povinná literatura</dt>"
    "<li>JEDLE, Adam. <i>Tiché sítě</i>. 1996. ISBN 0306406152. <a>info</a></li></dl>",
)
ENGLISH = page(
    "FI:XA100 Logic - Course Information",
    **{
        "Teacher(s)": "Učitel B (lecturer)",
        "Course Enrolment Limitations": "The course is also offered to others.",
    },
    Syllabus="Proofs",
)


def edges(store, type, target, *columns):
    return set(store.read().edges(EdgeKind("Subject", type, target), ["source", "target", *columns]).rows())


def subjects(store):
    return {row["id"]: row for row in store.read().nodes("Subject").to_dicts()}


def test_a_folder_of_czech_and_english_pages(store, write, tmp_path):
    (tmp_path / "pages" / "a_files").mkdir(parents=True)
    write("pages/a.html", CZECH)
    write("pages/b.htm", ENGLISH)
    write("pages/a_files/frame.html", "<p>A frame")
    summary = load_subjects(store, tmp_path / "pages")
    networks, logic = subjects(store)["XA200"], subjects(store)["XA100"]
    assert [networks[key] for key in ("name", "faculty", "department", "objectives", "syllabus")] == [
        *("Sítě - základy", "FI", "Katedra sítí", "Porozumět <sítím>.", "Směrování\nPřenos dat")
    ]
    assert (logic["name"], logic["faculty"], logic["syllabus"]) == ("Logic", "FI", "Proofs")
    assert edges(store, "TAUGHT_BY", "Teacher", "weight") == {
        *[
            ("XA200", "Učitel A", 1),
            ("XA200", "Učitel B", 0.5),
            ("XA200", "Učitel C", 0),
            ("XA100", "Učitel B", 1),
        ]
    }
    assert edges(store, "SUPERVISED_BY", "Teacher") == {("XA200", "Učitel A")}
    assert edges(store, "REQUIRES", "Subject", "alternative") == {("XA200", "XA100", False)}
    assert edges(store, "USES", "Literature") == {("XA200", "9780306406157")}
    fields = {("XA200", "Sítě (program FI, B-IN)"), ("XA200", "Grafika")}
    assert edges(store, "IN_FIELD", "Field") == edges(store, "RESTRICTED_TO", "Field") == fields
    assert (summary.files[0].columns["Literatura"], summary.files[0].columns["Rozsah"]) == (
        "literature",
        None,
    )


def test_a_section_that_has_gone_takes_its_edges(store, write):
    load_subjects(store, write("a.html", CZECH))
    summary = load_subjects(store, write("a.html", page("XA200 Sítě - FI", Osnova="Nová")))
    assert list(summary.files[0].columns) == ["Osnova", "code", "name", "faculty"]
    assert (list(subjects(store)), dict(store.read().edge_tables)) == (["XA200"], {})


def test_encodings_and_mapped_labels(store, write):
    declared = page("XA1 Šifry - FI", '<meta charset="iso-8859-2">', Náplň="Klíče").encode("iso-8859-2")
    load_subjects(store, write("saved", declared), {"syllabus": "Náplň"})
    silent = write("b.html", page("XA2 Šifry - FI", Osnova="Klíče").encode("cp1250"))
    with pytest.raises(DataError, match="--encoding"):
        load_subjects(store, silent)
    load_subjects(store, silent, options=ReadOptions(encoding="cp1250"))
    assert [(row["name"], row["syllabus"]) for row in subjects(store).values()] == [("Šifry", "Klíče")] * 2


def test_a_page_as_a_draft(store, write):
    load_subjects(store, write("b.html", ENGLISH))
    batch = read_draft(write("a.html", CZECH))(store.read())
    assert batch.nodes["Subject"]["id", "name"].rows() == [("(draft)", "Sítě - základy")]
    assert batch.edges[EdgeKind("Subject", "REQUIRES", "Subject")].frame["target"].to_list() == ["XA100"]


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (page("Sign in - University", Osnova="x"), "its title is not like"),
        (page("XA1 Nets - FI", Weather="fine"), "has no section"),
        (page("XA1 Nets - FI", Předpoklady="(A &amp;&amp; B"), "never closed"),
        ("<div>" * 30_000, "more than 20,000 tags"),
        ("x" * 3 * 2**20, "larger than 2 MB"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_page_that_is_not_understood_is_an_error(store, write, html, cause):
    with pytest.raises(DataError, match=f"bad.html.*{cause}"):
        load_subjects(store, [write("a.html", CZECH), write("bad.html", html)])
    assert not store.read().node_tables


@pytest.fixture
def site(monkeypatch, tmp_path):
    """A server whose `routes` are {path: (status, headers, body)}. Pauses are recorded, not taken."""
    site = SimpleNamespace(requests=[], pauses=[], routes={"/a": (200, {}, CZECH), "/b": (200, {}, ENGLISH)})
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(self.path)
            site.agent = self.headers["User-Agent"]
            if self.path == "/silent":
                finished.wait()
                return
            status, headers, body = site.routes.get(self.path, (404, {}, ""))
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else body.encode())

        def log_message(self, *_):
            pass

    clock = SimpleNamespace(time=fetch.time.time, monotonic=lambda: 0.0, sleep=site.pauses.append)
    monkeypatch.setattr(fetch, "time", clock)
    monkeypatch.setattr(fetch, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        site.port = server.server_port
        site.url = f"http://127.0.0.1:{site.port}"
        yield site
        finished.set()
        server.shutdown()


def test_fetching_pauses_and_then_uses_the_cache(store, site, monkeypatch):
    urls = [f"{site.url}/a", f"{site.url}/b"]
    load_subjects(store, urls)
    assert (set(subjects(store)), site.pauses) == ({"XA100", "XA200"}, [1.0, 1.0])
    assert site.agent.startswith("simgraph/")
    again = load_subjects(store, urls)
    assert site.requests == ["/robots.txt", "/a", "/b"]
    assert not again.changed and any("from the cache: 2 of 2 pages" in note for note in again.notes)
    monkeypatch.setattr(fetch, "CACHE_SECONDS", -1)
    load_subjects(store, urls[0])
    assert site.requests[3:] == ["/robots.txt", "/a"]


def test_crawl_delay_redirect_and_the_servers_encoding(store, site):
    site.routes["/robots.txt"] = (200, {}, "User-agent: *\nCrawl-delay: 7\n")
    site.routes["/old"] = (301, {"Location": "/new"}, "")
    site.routes["/new"] = (200, {"Content-Type": "text/html; charset=windows-1250"}, CZECH.encode("cp1250"))
    load_subjects(store, f"{site.url}/old")
    assert (subjects(store)["XA200"]["name"], site.pauses) == ("Sítě - základy", [7, 7])


@pytest.mark.parametrize(
    ("routes", "message", "requests"),
    [
        ({"/robots.txt": (200, {}, "User-agent: simgraph\nDisallow: /a")}, "does not allow", []),
        ({"/robots.txt": (503, {}, "")}, "answered 503", []),
        (
            {"/robots.txt": (200, {}, "User-agent: *\nDisallow: /b"), "/a": (302, {"Location": "/b"}, "")},
            "/b: the site's robots.txt",
            ["/a"],
        ),
        ({"/a": (302, {"Location": "/a"}, "")}, "more than 5 times", ["/a"] * 6),
        ({"/a": (404, {}, CZECH)}, "answered 404", ["/a"]),
        ({"/a": (200, {}, "<title>Sign in</title>")}, "not a subject's page", ["/a"]),
        ({"/a": (200, {}, "x" * (2 * 2**20 + 1))}, "larger than 2 MB", ["/a"]),
    ],
)
def test_what_is_not_fetched(store, site, tmp_path, routes, message, requests):
    site.routes.update(routes)
    with pytest.raises(DataError, match=message):
        load_subjects(store, f"{site.url}/a")
    assert site.requests == ["/robots.txt", *requests]
    assert not store.read().node_tables and not list(tmp_path.glob("cache/*/*"))


def test_a_redirect_to_another_host_is_not_followed(store, site):
    site.routes["/a"] = (302, {"Location": f"http://localhost:{site.port}/b"}, "")
    with pytest.raises(DataError, match="redirects to another site"):
        load_subjects(store, f"{site.url}/a")
    assert "/b" not in site.requests


def test_a_silent_server_times_out(store, site, monkeypatch):
    monkeypatch.setattr(fetch, "SILENCE_SECONDS", 0.3)
    with pytest.raises(DataError, match="did not answer in time"):
        load_subjects(store, f"{site.url}/silent")
