"use strict";

// Search, sorting and paging. Rows are only moved and hidden, so no text is ever read as markup.
function enliven(box) {
  const body = box.querySelector("tbody");
  const search = box.querySelector("input");
  const more = box.querySelector(".more");
  const headings = [...box.querySelectorAll("th")];
  const rows = [...body.rows];
  const step = Number(box.dataset.step);
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const collator = new Intl.Collator(undefined, { numeric: true });
  const texts = new Map();
  let limit = step;

  function textOf(row) {
    if (!texts.has(row)) {
      const names = [...row.querySelectorAll("td:not(.number, .why), .implied")];
      texts.set(row, plain(names.map((cell) => cell.textContent).join(" ")));
    }
    return texts.get(row);
  }

  function hasName(row, word) {
    return [...row.querySelectorAll("[title]")].some((name) => plain(name.title) === word);
  }

  function show() {
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    const found = rows.filter((row) =>
      words.every((word) => textOf(row).includes(word) || (word.includes(":") && hasName(row, word))),
    );
    const shown = found.slice(0, limit);
    for (const row of shown) row.hidden = false;
    body.replaceChildren(...shown);
    more.hidden = found.length <= limit;
    box.querySelector("output").textContent = found.length
      ? `${shown.length.toLocaleString("en")} of ${found.length.toLocaleString("en")}`
      : "Nothing matches";
  }

  function sortBy(heading) {
    const cells = new Map(rows.map((row) => [row, row.cells[heading.cellIndex]]));
    const isNumeric = heading.matches(".number, .evidence");
    const before = heading.getAttribute("aria-sort");
    const sign = (before ? before === "ascending" : isNumeric) ? -1 : 1;
    const value = (row) => cells.get(row).dataset.value;
    rows.sort((a, b) =>
      isNumeric
        ? !value(a) - !value(b) || sign * (value(a) - value(b)) || 0 // Blanks stay last.
        : sign * collator.compare(cells.get(a).textContent, cells.get(b).textContent),
    );
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    show();
  }

  for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));
  search.addEventListener("input", () => {
    limit = step;
    show();
  });
  more.addEventListener("click", () => {
    limit *= 3;
    show();
  });
  show();
}

function highlight(box, isOn) {
  const diagram = box.ownerSVGElement;
  diagram.classList.toggle("picking", isOn);
  for (const arrow of diagram.querySelectorAll(`[data-nodes~="${box.dataset.node}"]`)) {
    arrow.classList.toggle("picked", isOn);
    for (const node of arrow.dataset.nodes.split(" ")) {
      diagram.querySelector(`[data-node="${node}"]`).classList.toggle("picked", isOn);
    }
  }
  box.classList.toggle("picked", isOn);
}

document.querySelectorAll(".table").forEach(enliven);
for (const box of document.querySelectorAll(".box")) {
  box.addEventListener("pointerenter", () => highlight(box, true));
  box.addEventListener("pointerleave", () => highlight(box, false));
}
