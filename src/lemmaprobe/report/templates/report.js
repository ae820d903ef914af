const table = document.getElementById("summary");
const controls = document.getElementById("controls");
const [words, kind] = controls.querySelectorAll("input, select");
const groups = [...table.tBodies].map(body => ({ body, rows: [...body.querySelectorAll("tr[data-is]")] }));
const collator = new Intl.Collator("en", { numeric: true });

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const { body, rows } of groups) {
    for (const row of rows) {
      const text = row.textContent.toLowerCase();
      const fits = row.dataset.is.split(" ").includes(kind.value) && wanted.every(word => text.includes(word));
      row.classList.toggle("filtered", !fits);
      shown += fits;
    }
    body.classList.toggle("filtered", rows.every(row => row.classList.contains("filtered")));
  }
  controls.querySelector("output").value = `${shown} of ${groups.flatMap(group => group.rows).length}`;
}

// Each click gives the next of: the worst first, the reverse, and the paper's order.
function sort(header) {
  const [first, second] = "worstIsLargest" in header.dataset ? ["descending", "ascending"] : ["ascending", "descending"];
  const order = { [first]: second, [second]: null, null: first }[header.getAttribute("aria-sort")];
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  if (order) header.setAttribute("aria-sort", order);
  const sign = { ascending: 1, descending: -1, null: 0 }[order];
  const compare = (...rows) => {
    const [a, b] = rows.map(row => row.cells[header.cellIndex]);
    return "key" in a.dataset ? a.dataset.key - b.dataset.key : collator.compare(a.textContent, b.textContent);
  };
  for (const { body, rows } of groups) body.append(...[...rows].sort((a, b) => sign * compare(a, b)));
}

for (const header of table.tHead.rows[0].cells) {
  const button = document.createElement("button");
  button.setAttribute("aria-label", `Sort by ${header.textContent}`);
  header.addEventListener("click", () => sort(header));
  header.append(button);
}
controls.addEventListener("input", filter);
controls.hidden = false;
filter();
