// The pages work without this. It finishes a search that one request could not, and takes dates
// in the reader's zone. It runs after evalmon.js, and uses its `local`.

const MAX_COUNTED_UNASKED = 10_000;

// The second click of a double click was aimed at the page before.
document.querySelector(".asking")?.addEventListener("click", (event) => {
  if (event.detail > 1) event.preventDefault();
});

const filters = document.querySelector(".call-filters");
if (filters?.elements.since) useLocalDates(filters);

const found = document.getElementById("found");
const scans = new Map();
if (found) {
  const summary = document.getElementById("count");
  fillPage(Number(summary.dataset.pageSize));
  count(summary, Number(found.dataset.matches), found.dataset, MAX_COUNTED_UNASKED);
}

function useLocalDates(form) {
  const { since, before, last } = form.elements;
  for (const note of form.querySelectorAll("[data-utc]")) note.remove();
  for (const input of [since, before]) {
    if (input.defaultValue) {
      const moment = new Date(`${input.defaultValue}Z`);
      input.value = new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
    }
    input.addEventListener("input", () => (last.value = ""));
  }
  last.addEventListener("change", () => (since.value = before.value = ""));
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) {
      if (!value) formData.delete(name);
      else if (name === "since" || name === "before") formData.set(name, Math.max(new Date(value) / 1000, 0));
    }
  });
}

// The rows and the count often need the same scan. It is null if it failed.
function scan(address) {
  const read = async () => {
    const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    for (const time of page.querySelectorAll("[data-at]")) time.textContent = local(time.dataset.at);
    return page.getElementById("found");
  };
  if (!scans.has(address)) scans.set(address, read().catch(() => null));
  return scans.get(address);
}

async function fillPage(size) {
  const rows = found.querySelector("tbody");
  let { onward, direction } = found.dataset;
  while (onward && rows.children.length < size) {
    const more = await scan(onward);
    if (!more) return;
    rows[direction === "next" ? "append" : "prepend"](...more.querySelectorAll("tbody tr"));
    for (const id of [direction, "stopped"]) document.getElementById(id).replaceWith(more.querySelector(`#${id}`));
    onward = more.dataset.onward;
  }
  if (onward) document.getElementById("stopped").replaceChildren();
}

async function count(summary, total, { uncounted, countedTo }, most) {
  const [figure, note, button] = summary.children;
  const show = (ending) => {
    const calls = total === 1 ? "1 call matches" : `${total.toLocaleString("en")} calls match`;
    figure.textContent = total ? `${uncounted ? "At least " : ""}${calls}` : "No call matches";
    note.textContent = uncounted ? `, counted back to ${local(countedTo)}.${ending}` : ".";
  };
  button.hidden = true;
  summary.ariaBusy = true;
  while (uncounted && total < most) {
    show(" Still searching…");
    const more = await scan(uncounted);
    if (!more) {
      scans.delete(uncounted);
      break;
    }
    total += Number(more.dataset.matches);
    ({ uncounted, countedTo } = more.dataset);
  }
  show("");
  summary.ariaBusy = false;
  button.hidden = !uncounted;
  button.onclick = () => count(summary, total, { uncounted, countedTo }, Infinity);
}
