// Sphinx's search, ordered for a learner: the glossary, the lessons in order, and the API last.
document.addEventListener("DOMContentLoaded", () => { // before Sphinx's own, which searches
  if (typeof Search === "undefined") return;
  const query = (new URLSearchParams(location.search).get("q") ?? "").trim().toLowerCase();
  const isCode = /_|^mk\.|^mlevalkit\./.test(query);

  Scorer.score = ([page, title, anchor, , score]) => {
    const isHeading = title.split(" > ").pop().toLowerCase().includes(query);
    if (page.startsWith("api/")) return isCode ? 200 + score : score / 100;
    if (page === MK_LANDMARKS[query]?.[0]) return 120; // the lesson that teaches it
    if (page.endsWith("glossary")) return 100;
    if (/^notebooks\/(?!00)/.test(page)) return isHeading && !anchor ? 110 : isHeading ? 60 : 50;
    return 10 + Math.min(score, 30);
  };

  // Sphinx drops digits from a query, so an exercise is looked up by its heading.
  const { _performSearch, htmlToText } = Search;
  Search._performSearch = (...terms) => {
    const [, lesson, number] = query.match(/^(?:exercise )?(\d\d?)\.(\d+|[a-z])$/) ?? [];
    if (!lesson) return _performSearch(...terms);
    const { alltitles, docnames, filenames } = Search._index;
    const name = `${lesson.padStart(2, "0")}.${number}`;
    if (MK_LANDMARKS[name]) {
      const [page, at] = MK_LANDMARKS[name];
      return [[page, `Your turn ${name.toUpperCase()}`, `#${at}`, null, 1, `${page}.md`, "title"]];
    }
    const id = new RegExp(`(^|\\s)${lesson.padStart(2, "0")}\\.${number}\\b`);
    return Object.entries(alltitles)
      .filter(([title]) => id.test(title))
      .flatMap(([title, places]) =>
        places.map(([page, at]) => [docnames[page], title, `#${at}`, null, 1, filenames[page], "title"]),
      );
  };

  // An excerpt must not give away a hint or a solution.
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    const hidden = ".mk-when-still, .mk-when-live, .mk-note, details, [hidden]";
    for (const part of page.querySelectorAll(hidden)) part.remove();
    return htmlToText(page.documentElement.outerHTML, anchor);
  };
});
