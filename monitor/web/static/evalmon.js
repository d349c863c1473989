// Every page works without this. It adds local times, keys, the chart's readout and refreshing.

const REFRESH_MS = 30_000;
const MARK_REACH_PX = 8;
const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const inFull = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", ...clock });
const all = (selector) => [...document.querySelectorAll(selector)];
const local = (seconds) => inFull.format(seconds * 1000);

for (const element of all("[data-at]")) {
  element.textContent = local(element.dataset.at);
  element.setAttribute("title", new Date(element.dataset.at * 1000).toISOString());
}
for (const element of all("[data-title-at]")) {
  element.title += `, ${local(element.dataset.titleAt)}`;
}
for (const element of all("[data-zone]")) {
  element.textContent = `· times are in ${inFull.resolvedOptions().timeZone}`;
}

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, select");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const element = all("[data-key]").find((one) => one.dataset.key === event.key.toLowerCase());
  if (!element) return;
  event.preventDefault();
  element.matches("input") ? element.focus() : element.click();
});

for (const chart of all(".chart")) {
  const spots = [...chart.querySelectorAll("circle")];
  const marks = [...chart.querySelectorAll("[data-mark]")];
  const isAt = (mark, x) => {
    const { left, right } = mark.getBoundingClientRect();
    return left - MARK_REACH_PX <= x && x <= right + MARK_REACH_PX;
  };
  const show = (chosen, words) => {
    for (const spot of spots) spot.classList.toggle("pointed", spot === chosen);
    chart.querySelector("output").value = words.join(" · ");
  };
  const point = ({ clientX }) => {
    const distances = spots.map((spot) => Math.abs(spot.getBoundingClientRect().x - clientX));
    const spot = spots[distances.indexOf(Math.min(...distances))];
    const near = marks.filter((mark) => isAt(mark, clientX)).map((mark) => mark.dataset.mark);
    show(spot, [local(spot.dataset.time), spot.dataset.reading, ...near.slice(-2)]);
  };
  chart.addEventListener("pointerdown", point);
  chart.addEventListener("pointermove", point);
  // A finger leaves as soon as it lifts, and its reading must stay.
  chart.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && show(null, []));
}

for (const context of all(".context")) {
  const first = context.querySelector("mark");
  if (first) context.scrollTop = first.offsetTop - context.clientHeight / 3;
}

if (document.querySelector("[data-refresh]")) {
  const isIdle = () => !document.hidden && !document.activeElement.matches("input");
  setInterval(() => isIdle() && location.reload(), REFRESH_MS);
}
