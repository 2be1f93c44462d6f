import asyncio
import gzip
import os
import socket
import threading
import time
from itertools import pairwise

import brotli
import pytest

from benchmarks.loopback_web import Reply, Web
from graphsvc.errors import InputError
from graphsvc.sources.addresses import Site
from graphsvc.sources.authorities import look_up
from graphsvc.sources.crawl import crawler
from graphsvc.sources.crawl.network import is_public
from graphsvc.sources.crawl.visits import Visits
from graphsvc.sources.pages.page import SITE_DOWN, SetAside
from graphsvc.sources.reading import read_sources
from graphsvc.sources.snapshots import Snapshots
from graphsvc.system.headers import retry_after
from graphsvc.system.ids import content_id
from graphsvc.system.workspace import Workspace

PUBLIC = "100.128.0.1"  # Only ever named: the test transport sends every request to loopback.


@pytest.fixture
def web(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with Web() as web:
        yield web


def configure(folder, **settings):
    lines = [f"{name} = {value!r}" for name, value in ({"delay_seconds": 0} | settings).items()]
    (folder / "settings.toml").write_text("\n".join(["[crawl]", *lines]))
    return Workspace.at(folder)


@pytest.fixture
def crawl(web, tmp_path):
    """Gives each place's body, or the reason why it was set aside."""

    def run(start="https://u.example/", offline=False, **settings):
        web.asked.clear()
        site = Site.at(start)
        found = crawler.crawl([site], configure(tmp_path, **settings), offline=offline, network=web.network())[site]
        return {
            entry.file.partition("//")[2]: entry.reason if isinstance(entry, SetAside) else entry.load()
            for entry in found.entries
        }

    return run


def links(*targets):
    return "".join(f'<a href="{target}">link</a>' for target in targets)


def moved(target):
    return Reply(status=302, headers={"Location": target})


def places(web):
    return [asked.place for asked in web.asked]


def add_site(web, *names):
    web.replies |= {"u.example/": links(*names)} | {f"u.example/{name}": name for name in names}


def test_subdomains_are_crawled_and_other_sites_are_never_asked(web, crawl):
    outside = ["https://other.example/", "https://notu.example/", "https://u.example:8080/", "file:///etc/hosts"]
    web.replies["www.u.example/"] = links("https://cs.u.example/", "/away", *outside)
    web.replies |= {"cs.u.example/": "cs", "www.u.example/away": moved("https://other.example/")}
    found = crawl("https://www.u.example/")
    assert found["cs.u.example/"] == b"cs"
    assert found["www.u.example/away"] == "redirects to another site"
    assert {place.partition("/")[0] for place in places(web)} == {"www.u.example", "cs.u.example"}


def test_a_public_site_leads_to_no_private_address(web, crawl):
    web.addresses = {"u.example": [PUBLIC], "mixed.u.example": ["127.0.0.1", PUBLIC]}
    web.replies["u.example/"] = links("//inner.u.example/", "/go", "//mixed.u.example/")
    web.replies |= {"u.example/go": moved("https://inner.u.example/admin"), "mixed.u.example/": "mixed"}
    found = crawl()
    assert found["inner.u.example/"] == found["u.example/go"] == "private address"
    assert found["mixed.u.example/"] == b"mixed"
    assert set(web.aimed_at) == {PUBLIC}


def test_a_name_that_turns_private_during_the_crawl_is_refused(web, crawl):
    web.addresses["u.example"] = [PUBLIC]
    web.replies["u.example/"] = lambda asked: web.addresses.clear() or links("a")
    assert crawl()["u.example/a"] == "private address"
    assert set(web.aimed_at) == {PUBLIC}


@pytest.mark.parametrize("address", ["127.0.0.1", "::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"])
def test_loopback_is_private_in_every_spelling(address):
    assert not is_public(address)


def test_robots_rules_for_our_agent_hold_also_after_a_redirect(web, crawl):
    add_site(web, "open", "closed", "go")
    web.replies["u.example/go"] = moved("/closed")
    web.replies["u.example/robots.txt"] = "User-agent: *\nDisallow: /\n\nUser-agent: graphsvc\nDisallow: /closed"
    found = crawl(contact="webmaster@me.example")
    assert found["u.example/open"] == b"open"
    assert found["u.example/closed"] == found["u.example/go"] == "disallowed by robots.txt"
    assert "u.example/closed" not in places(web)
    agent = web.asked[0].headers["User-Agent"]
    assert agent.startswith("graphsvc/") and "webmaster@me.example" in agent


def test_a_failing_robots_file_allows_nothing(web, crawl):
    add_site(web, "a")
    web.replies["u.example/robots.txt"] = Reply(status=500)
    assert crawl() == {"u.example/": "robots.txt gave HTTP 500"}
    assert places(web) == ["u.example/robots.txt"]


@pytest.mark.parametrize(("robots", "delay"), [("User-agent: *\nCrawl-delay: 0.05", 0), ("", 0.05)])
def test_requests_to_a_host_keep_the_delay(web, crawl, robots, delay):
    add_site(web, "a", "b")
    web.replies["u.example/robots.txt"] = robots
    crawl(delay_seconds=delay)
    assert min(later.time - earlier.time for earlier, later in pairwise(web.asked)) >= 0.05


def test_hosts_are_asked_side_by_side(web, crawl):

    both = threading.Barrier(2, timeout=20)
    web.replies["u.example/"] = links("//a.u.example/", "//b.u.example/")
    web.replies["a.u.example/"] = web.replies["b.u.example/"] = lambda asked: f"arrived {both.wait()}"
    found = crawl(retries=0)
    assert {found["a.u.example/"], found["b.u.example/"]} == {b"arrived 0", b"arrived 1"}


def test_retry_after_is_waited_for(web, crawl):
    answers = iter([Reply(status=429, headers={"Retry-After": "1"}), "home"])
    web.replies["u.example/"] = lambda asked: next(answers)
    assert crawl() == {"u.example/": b"home"}
    assert web.asked[2].time - web.asked[1].time >= 1
    assert retry_after("Thu, 01 Jan 1970 00:01:00 GMT", now=45) == 15


def test_a_host_that_asks_for_a_long_pause_is_left_alone(web, crawl):
    add_site(web, "a", "b")
    web.replies["u.example/a"] = Reply(status=503, headers={"Retry-After": "3600"})
    found = crawl()
    assert (found["u.example/a"], found["u.example/b"]) == ("HTTP 503", "not fetched")
    assert places(web)[-1] == "u.example/a"


def test_sitemap_indexes_lead_to_unlinked_pages(web, crawl):
    web.replies |= {
        "u.example/": "home",
        "u.example/robots.txt": "Sitemap: https://u.example/index.xml",
        "u.example/index.xml": "<sitemapindex><loc>https://u.example/1.gz</loc><loc>https://x.example/</loc>",
        "u.example/1.gz": Reply(gzip.compress(b"<urlset><url><loc>https://u.example/p?a=1&amp;b=2</loc></url>")),
        "u.example/p?a=1&b=2": "unlinked",
    }
    assert crawl() == {"u.example/": b"home", "u.example/p?a=1&b=2": b"unlinked"}


def test_departments_come_before_news(web, crawl):
    add_site(web, "1", "2", "3")
    web.replies["u.example/"] = '<a href="1">News</a> <a href="2">Visit</a> <a href="3">Fakultäten</a>'
    assert crawl(max_pages=2).keys() == {"u.example/", "u.example/3"}


def test_bad_responses_are_set_aside_with_their_reason(web, crawl):
    bad = {
        "loop": (moved("/loop"), "too many redirects"),
        "drip": (Reply("x" * 1000, drip=0.05), "timed out"),
        "huge": (Reply("x" * 20_000), "oversized"),
        "bomb": (Reply(gzip.compress(b"x" * 10**6), headers={"Content-Encoding": "gzip"}), "oversized"),
        "torn": (Reply("half", headers={"Content-Length": "99"}), "unreachable"),
        "paper": (Reply("%PDF-", headers={"Content-Type": "application/pdf"}), "PDF, which is not read"),
        "image": (Reply("GIF89a", headers={"Content-Type": "image/gif"}), "not HTML"),
        "broken": (Reply(status=500), "HTTP 500"),
    }
    add_site(web, *bad, "zipped")
    web.replies |= {f"u.example/{name}": reply for name, (reply, _) in bad.items()}
    web.replies["u.example/zipped"] = Reply(gzip.compress(b"fine"), headers={"Content-Encoding": "gzip"})
    found = crawl(timeout_seconds=3, retries=0, max_page_mb=0.01)
    assert {name: found[f"u.example/{name}"] for name in bad} == {name: reason for name, (_, reason) in bad.items()}
    assert found["u.example/zipped"] == b"fine"


def test_an_endless_chain_ends_at_the_depth_limit(web, crawl):
    web.otherwise = lambda asked: links(f"/{len(asked.place) * 'x'}")
    assert len(crawl(max_depth=3)) == 4


def test_fresh_snapshots_and_offline_runs_ask_nothing(web, crawl):
    add_site(web, "a", "b")
    web.replies["u.example/b"] = Reply(status=404)
    first = crawl()
    assert crawl() == first and not web.asked
    assert crawl(offline=True, ttl_days=0) == first and not web.asked


def test_old_snapshots_are_checked_with_conditional_requests(web, crawl):
    add_site(web, "same", "changed", "gone")
    web.replies["u.example/same"] = lambda asked: (
        Reply(status=304) if asked.headers.get("If-None-Match") == '"1"' else Reply("same", headers={"ETag": '"1"'})
    )
    crawl()
    web.replies |= {"u.example/changed": "new", "u.example/gone": Reply(status=410)}
    found = crawl(ttl_days=0)
    assert [found[f"u.example/{name}"] for name in ("same", "changed", "gone")] == [b"same", b"new", "HTTP 410"]
    assert any("If-None-Match" in asked.headers for asked in web.asked)


@pytest.mark.parametrize("today", [Reply(status=503), Reply(status=403), Reply(status=404), "Back soon"])
def test_a_site_that_is_down_keeps_its_snapshots(web, crawl, tmp_path, caplog, today):
    add_site(web, *"abcde")
    yesterday = crawl()
    web.replies.clear()
    web.otherwise = lambda asked: today
    assert crawl(ttl_days=0) == yesterday
    assert "snapshots are used" in caplog.text
    Snapshots(tmp_path).keep_only([])
    assert crawl(offline=True) == yesterday


def test_a_site_that_stays_small_is_believed_in_the_end(web, crawl):
    add_site(web, *"abcde")
    crawl()
    web.replies["u.example/"] = "all that is left"
    assert crawl(ttl_days=0, grace_days=0) == {"u.example/": b"all that is left"}


def test_a_broken_off_crawl_resumes_without_fetching_a_page_twice(web, crawl, monkeypatch):
    add_site(web, "a", "b", "c")
    put = Snapshots.put
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Snapshots, "put", lambda self, body: 1 / 0 if body >= b"b" else put(self, body))
        crawl()
    time.sleep(0.5)  # A request that was under way may reach the server after the crawl has ended.
    assert crawl().keys() == {"u.example/", "u.example/a", "u.example/b", "u.example/c"}
    assert places(web) == ["u.example/b", "u.example/c"]


def test_the_time_limit_ends_a_crawl_and_says_so(web, crawl):
    add_site(web, "a")
    assert crawl(delay_seconds=60, max_minutes=0.5) == {"u.example/": "not fetched"}


def test_a_torn_snapshot_is_fetched_again(web, crawl, tmp_path):
    web.replies["u.example/"] = "home"
    crawl()
    next(tmp_path.glob("snapshots/*/*.zst")).write_bytes(b"")
    assert crawl() == {"u.example/": b"home"}


def test_a_url_is_read_over_a_real_connection_even_inside_an_event_loop(web, tmp_path):
    web.replies[f"127.0.0.1:{web.port}/"] = Reply(b"\xc1lgebra", headers={"Content-Type": "text/html; charset=cp1252"})

    async def notebook_cell():
        return list(read_sources([f"http://127.0.0.1:{web.port}"], configure(tmp_path)))

    [page] = asyncio.run(notebook_cell())
    assert page.body.decode(page.charset) == "Álgebra"


def test_a_list_of_sites_is_crawled_through_a_proxy_and_one_may_fail(web, tmp_path, monkeypatch):
    def no_such_name(host, *arguments, real=socket.getaddrinfo, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            raise OSError("no such name")
        return real(host, *arguments, **options)

    monkeypatch.setattr("socket.getaddrinfo", no_such_name)
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{web.port}")
    web.replies["u.example/"] = "home"
    (tmp_path / "sites.csv").write_text("Institution;URL\nUp University;http://u.example\nDown;http://d.example\n")
    down, up = read_sources([tmp_path / "sites.csv"], configure(tmp_path))
    assert down == SetAside("Down", "http://d.example/", SITE_DOWN)
    assert (up.institution, up.body) == ("Up University", b"home")


def test_offline_with_no_snapshots_is_refused(tmp_path):
    with pytest.raises(InputError, match="no snapshots"):
        read_sources(["https://u.example"], tmp_path, offline=True)


def test_authorities_give_snippets_from_the_apex_and_subdomains(web, tmp_path):
    web.replies["u.example/"] = "<p>We fund neural-networks. Mind the graph. Theory helps.</p>" + links("//a.u.example")
    web.replies["a.u.example/"] = "<h1>Neural Networks</h1>"
    found = look_up(["neural network", "graph theory"], ["u.example"], configure(tmp_path), network=web.network())
    assert [(snippet.url, snippet.text, snippet.score) for snippet in found["neural network"].snippets] == [
        ("https://a.u.example/", "Neural Networks", 1),
        ("https://u.example/", "We fund neural-networks.", 0.75),
    ]
    assert [lookup.outcome for lookup in found.values()] == ["found", "absent"]
    assert look_up(found, ["u.example"], tmp_path, offline=True) == found


def test_an_empty_index_or_a_time_out_is_unknown(web, tmp_path):
    assert look_up(["optics"], ["u.example"], tmp_path, offline=True)["optics"].outcome == "unknown"
    add_site(web, "slow")
    web.replies["u.example/slow"] = Reply("optics", drip=0.2)
    found = look_up(
        ["optics", "link"], ["u.example"], configure(tmp_path, timeout_seconds=3, retries=0), network=web.network()
    )
    assert [lookup.outcome for lookup in found.values()] == ["unknown", "found"]


CLOSED = "User-agent: *\nDisallow: /closed"


@pytest.mark.parametrize(
    "robots",
    [
        Reply(brotli.compress(CLOSED.encode()), headers={"Content-Encoding": "br"}),
        Reply(CLOSED.encode("utf-16")),
        Reply(CLOSED, status=203),
        moved("https://files.example/rules.txt"),
        f"User-agent: graph\nAllow: /\n\n{CLOSED}",
        f"User-agent: graphsvc-images\nAllow: /\r\r{CLOSED}",
        "User-agent: *\nAllow: /\n\nUser-agent: GraphSvc/0.1\nDisallow: /closed",
    ],
)
def test_robots_rules_hold_however_they_are_served(web, crawl, robots):
    add_site(web, "open", "closed")
    web.replies |= {"u.example/robots.txt": robots, "files.example/rules.txt": CLOSED}
    found = crawl()
    assert (found["u.example/open"], found["u.example/closed"]) == (b"open", "disallowed by robots.txt")


@pytest.mark.parametrize(
    "robots",
    [
        Reply(gzip.compress(CLOSED.encode())[:-12], headers={"Content-Encoding": "gzip"}),
        Reply(bytes(range(64)), headers={"Content-Encoding": "compress"}),
        Reply(status=302),
    ],
)
def test_a_robots_file_that_cannot_be_read_allows_nothing_until_it_can(web, crawl, robots):
    add_site(web, "a")
    web.replies["u.example/robots.txt"] = robots
    assert crawl()["u.example/"].startswith("robots.txt") and places(web) == ["u.example/robots.txt"]
    web.replies["u.example/robots.txt"] = ""
    assert crawl()["u.example/a"] == b"a"


def test_a_public_sites_robots_file_leads_to_no_private_address(web, crawl):
    web.addresses["u.example"] = [PUBLIC]
    web.replies["u.example/robots.txt"] = moved("https://inner.example/robots.txt")
    assert crawl() == {"u.example/": "private address"} and places(web) == ["u.example/robots.txt"]


def test_a_long_crawl_delay_is_named_as_the_cause(web, crawl, caplog):
    web.replies |= {"u.example/": "home", "u.example/robots.txt": "User-agent: *\nCrawl-delay: 900"}
    assert crawl() == {"u.example/": "robots.txt asks for a long Crawl-delay"}
    assert "Crawl-delay of 900 seconds" in caplog.text


@pytest.mark.parametrize(
    "sitemap",
    [
        "<s:urlset><s:url><s:loc>URL</s:loc><image:loc>https://u.example/photo</image:loc></s:url></s:urlset>",
        "<rss><channel><item><link><![CDATA[URL]]></link></item></channel></rss>",
        "<feed><entry><link rel='alternate' href='URL'/>\n<title>x</title></entry></feed>",
        "<s:sitemapindex><s:sitemap><s:loc>https://u.example/list</s:loc></s:sitemap></s:sitemapindex>",
    ],
)
def test_sitemaps_come_with_prefixes_and_as_feeds(web, crawl, sitemap):
    web.replies |= {
        "u.example/": "home",
        "u.example/list": "https://u.example/p",
        "u.example/p": Reply("p", status=203),
    }
    web.replies["u.example/sitemap.xml"] = sitemap.replace("URL", "https://u.example/p")
    assert crawl() == {"u.example/": b"home", "u.example/p": b"p"}


def department(name):
    return f"<h1>Department of {name}</h1><p>{f'We study {name} in the field. ' * 9}</p><ul><li>{name}</ul>"


def add_campus(web):
    add_site(web, "soil", "ice", "rock", "sand", "clay")
    web.replies |= {place: department(name) for place, name in web.replies.items() if not place.endswith("/")}
    web.replies |= {"u.example/soil": department("soil") + links("peat"), "u.example/peat": department("peat")}
    return dict(web.replies)


@pytest.mark.parametrize(
    ("down", "notice"),
    [
        (["soil"], "<h1>Department of soil</h1><p>This page is down for maintenance."),
        (["soil"], "<h1>Huolto</h1><p>Palaamme pian."),
        (["soil"], "<div id=app></div><script></script>"),
        (["soil"], Reply("Sorry", headers={"Content-Type": "text/plain"})),
        (["soil"], moved("https://status.example/")),
        (["soil", "ice"], moved("/sorry")),
        (["soil", "ice"], lambda asked: f"<ul><li>Huolto {asked.place}<li>Viite {asked.time}</ul>"),
    ],
)
def test_pages_behind_a_notice_keep_their_snapshots_and_are_asked_for_again(web, crawl, tmp_path, down, notice):
    healthy = add_campus(web)
    yesterday = crawl()
    web.replies |= {f"u.example/{name}": notice for name in down} | {"u.example/sorry": "<p>Palaamme pian."}
    assert crawl(ttl_days=0) == crawl() == yesterday
    Snapshots(tmp_path).keep_only([])
    assert crawl(offline=True) == yesterday
    web.replies = healthy | {"u.example/soil": department("loam")}
    today = crawl()
    assert today["u.example/soil"] == department("loam").encode() and "u.example/peat" not in today


def test_a_notice_on_a_first_crawl_is_not_kept(web, crawl):
    healthy = add_campus(web)
    web.replies["u.example/"] = "<h1>We will be back soon</h1>"
    assert crawl() == {}
    web.replies = healthy | {"u.example/ice": "<p>Wartungsarbeiten"}
    crawl()
    web.replies = healthy
    assert crawl()["u.example/ice"] == department("ice").encode() and places(web) == ["u.example/ice"]


@pytest.mark.parametrize("stamp", ["", "<!-- served at noon -->"])
def test_a_page_that_turns_into_another_keeps_its_snapshot(web, crawl, stamp):
    add_campus(web)
    yesterday = crawl()
    web.replies |= dict.fromkeys(["u.example/ice", "u.example/rock"], department("rock") + stamp)
    assert crawl(ttl_days=0)["u.example/ice"] == yesterday["u.example/ice"]


def test_edits_and_joined_pages_are_believed_at_once(web, crawl, caplog):
    add_campus(web)
    crawl()
    short = "<h1>Department of ice</h1><p>Aircraft maintenance"
    web.replies |= {"u.example/ice": short, "u.example/sand": moved("/rock"), "u.example/clay": moved("/rock")}
    found = crawl(ttl_days=0)
    assert found["u.example/ice"] == short.encode() and len(found) == 5 and "down" not in caplog.text


@pytest.mark.parametrize("limits", [{"max_pages": 500}, {"max_pages": 3}, {"max_depth": 5}])
def test_other_limits_do_not_hide_a_collapse(web, crawl, limits):
    add_campus(web)
    yesterday = crawl()
    assert len(crawl(max_pages=1)) == len(crawl(max_depth=0)) == 1
    web.replies["u.example/"] = "Huolto"
    found = crawl(ttl_days=0, **limits)
    assert len(found) == min(7, limits.get("max_pages", 7)) and found.items() <= yesterday.items()


def test_the_days_of_grace_start_when_a_notice_is_first_seen(web, crawl, monkeypatch):
    add_campus(web)
    last_year, now = crawl(), time.time()
    web.replies["u.example/"] = "Huolto"
    for days, expected in (365, last_year), (390, last_year), (400, {"u.example/": b"Huolto"}):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86400)
        assert crawl() == expected


def test_a_crawl_that_version_0_1_recorded_still_guards_its_site(web, crawl, tmp_path):
    add_campus(web)
    yesterday, visits, start = crawl(), Visits.of(Workspace.at(tmp_path)), "https://u.example/"
    visits.record(content_id(start, 1000, 8), [visits.last(f"https://{place}") for place in yesterday])
    visits.record(content_id(start), [])
    web.replies["u.example/"] = "Huolto"
    assert crawl(ttl_days=0) == yesterday
