// Draws the lanes of a trace. A frame costs one search for each pixel, however many events there are.
"use strict";

const { title, axis, lanes: allLanes, texts, lines } = JSON.parse(document.getElementById("data").textContent);
const [TIME, DURATION, STEP, STEPS, CATEGORY, NAME, SITE] = [0, 1, 2, 3, 4, 5, 6];
const [LANE, RULER, MARK, MARGIN] = [40, 26, 11, 10];
const STATES = { running: "#1f8a4c", ready: "#f2c14e", blocked: "#e9a19a", suspended: "#c3cfe0" };
const ALARMS = ["lost", "signal", "overrun"];

const canvas = document.querySelector("canvas");
const context = canvas.getContext("2d");
const tip = document.getElementById("tip");
const axisChoice = document.getElementById("axis");

const lanes = allLanes.filter((lane, number) => number > 0 || lane.instants.length > 0);
lanes.sort((one, other) => one.priority - other.priority);
for (const lane of lanes) {
    // What must stay visible among thousands of others is drawn again on top.
    lane.runs = lane.spans.filter((span) => texts[span[CATEGORY]] === "running");
    lane.alarms = lane.instants.filter((instant) => ALARMS.includes(texts[instant[CATEGORY]]));
}
const gutter = Math.min(220, 24 + 8 * lanes.reduce((most, lane) => Math.max(most, lane.name.length), 4));

/** The columns of the axis, its whole length, and the part in view. */
const view = { start: TIME, length: DURATION, total: 1, from: 0, width: 1 };

const pixels = () => canvas.clientWidth - gutter - MARGIN;
const xOf = (value) => gutter + ((value - view.from) / view.width) * pixels();
const valueAt = (x) => view.from + ((x - gutter) / pixels()) * view.width;
const endOf = (row) => row[view.start] + row[view.length];

function lastEnd(start, length) {
    const rows = lanes.flatMap((lane) => [lane.spans.at(-1), lane.instants.at(-1)]).filter(Boolean);
    return rows.reduce((most, row) => Math.max(most, row[start] + row[length]), 0);
}

function showTime(microseconds, scale = microseconds) {
    if (microseconds === null) return "-";
    const [size, unit] = scale >= 1e6 ? [1e6, "s"] : scale >= 1e3 ? [1e3, "ms"] : [1, "µs"];
    return `${Number((microseconds / size).toFixed(6))} ${unit}`;
}

/** The place of the first row that ends at or after `value`. */
function firstReaching(rows, value) {
    let [low, high] = [0, rows.length];
    while (low < high) {
        const middle = (low + high) >>> 1;
        if (endOf(rows[middle]) < value) low = middle + 1;
        else high = middle;
    }
    return low;
}

/** Calls `paint` for the rows in view, but for at most one in each pixel. */
function forVisible(rows, paint) {
    for (let place = firstReaching(rows, view.from); place < rows.length; ) {
        const row = rows[place];
        if (row[view.start] > view.from + view.width) return;
        const left = Math.max(gutter, xOf(row[view.start]));
        const right = Math.max(left + 1, Math.min(gutter + pixels(), xOf(endOf(row))));
        paint(row, left, right - left);
        place = Math.max(place + 1, firstReaching(rows, valueAt(right)));
    }
}

function drawRuler(height) {
    const rough = Math.max(1, (view.width * 110) / pixels());
    const power = 10 ** Math.floor(Math.log10(rough));
    const gap = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    for (let value = Math.ceil(view.from / gap) * gap; value <= view.from + view.width; value += gap) {
        context.fillStyle = "#dde2e8";
        context.fillRect(Math.round(xOf(value)), RULER - 6, 1, height);
        context.fillStyle = "#5b6675";
        const label = view.start === TIME ? showTime(value, view.from + view.width) : String(value);
        if (xOf(value) + context.measureText(label).width < canvas.clientWidth) context.fillText(label, xOf(value), 10);
    }
}

function drawLane(lane, top) {
    const [barTop, barHeight] = [top + MARK, LANE - MARK - 5];
    context.fillStyle = "#1c2430";
    context.fillText(lane.name, 0, barTop + barHeight / 2, gutter - 8);
    const bar = (span, left, width) => {
        const state = texts[span[CATEGORY]];
        const label = texts[span[NAME]].replaceAll("`", "");
        context.fillStyle = STATES[state];
        context.fillRect(left, barTop, width, barHeight);
        if (width < 30 || context.measureText(label).width + 8 > width) return;
        context.fillStyle = state === "running" ? "#fff" : "#1c2430";
        context.fillText(label, left + 4, barTop + barHeight / 2);
    };
    forVisible(lane.spans, bar);
    forVisible(lane.runs, bar);
    context.fillStyle = "#46505e";
    forVisible(lane.instants, (_, left) => context.fillRect(left, top + 4, 1, MARK - 5));
    context.fillStyle = "#b3261e";
    forVisible(lane.alarms, (_, left) => context.fillRect(left - 2, top + 1, 5, MARK - 2));
}

function draw() {
    const height = RULER + LANE * lanes.length;
    canvas.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "13px system-ui, sans-serif";
    context.textBaseline = "middle";
    drawRuler(height);
    lanes.forEach((lane, number) => drawLane(lane, RULER + LANE * number));
}

function show(from, width) {
    view.width = Math.min(view.total, Math.max(width, 4));
    view.from = Math.max(0, Math.min(from, view.total - view.width));
    tip.hidden = true;
    draw();
}

function zoom(factor, centre = view.from + view.width / 2) {
    const width = Math.max(view.width * factor, 4);
    show(centre - ((centre - view.from) * width) / view.width, width);
}

function chooseAxis() {
    [view.start, view.length] = axisChoice.value === "time" ? [TIME, DURATION] : [STEP, STEPS];
    view.total = Math.max(1, lastEnd(view.start, view.length));
    show(0, view.total);
}

/** The row at `x` or, failing that, within a few pixels of it. */
function rowNear(rows, x, reach) {
    const rowWithin = (slack) => {
        const row = rows[firstReaching(rows, valueAt(x - slack))];
        return row && row[view.start] <= valueAt(x + slack) ? row : null;
    };
    return rowWithin(0) ?? rowWithin(reach);
}

function hover({ offsetX: x, offsetY: y, clientX, clientY }) {
    const lane = x >= gutter && lanes[Math.floor((y - RULER) / LANE)];
    const isMark = lane && ((y - RULER) % LANE < MARK || lane.spans.length === 0);
    const [urgent, others] = isMark ? [lane.alarms, lane.instants] : [lane?.runs, lane?.spans];
    const row = lane && (rowNear(urgent, x, 2) ?? rowNear(others, x, 4));
    tip.hidden = !row;
    if (!row) return;
    const when = `at ${showTime(row[TIME])}${isMark ? "" : ` for ${showTime(row[DURATION])}`}`;
    const site = texts[row[SITE]];
    const code = document.createElement("code");
    code.textContent = site && `${site}  ${lines[site] ?? ""}`;
    tip.replaceChildren(`${lane.name}: ${texts[row[NAME]].replaceAll("`", "")}\n${when}`, code);
    tip.style.left = "0";
    tip.style.left = `${Math.max(0, Math.min(clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${clientY + 16}px`;
}

function fillPage() {
    document.title = document.querySelector("h1").textContent = title;
    for (const [name, colour] of Object.entries({ ...STATES, "overrun or signal": "#b3261e" })) {
        const swatch = document.createElement("i");
        swatch.style.background = colour;
        document.getElementById("legend").append(swatch, name);
    }
    const total = lastEnd(TIME, DURATION);
    for (const lane of lanes.filter((lane) => lane !== allLanes[0])) {
        const share = total > 0 ? `${((100 * lane.running) / total).toFixed(1)} %` : "-";
        const times = [showTime(lane.lateness), showTime(lane.response)];
        const row = document.querySelector("tbody").insertRow();
        for (const value of [lane.name, lane.priority, lane.starts, lane.lost, share, ...times]) {
            row.insertCell().textContent = value;
        }
        row.cells[3].classList.toggle("alarm", lane.lost > 0);
    }
}

const KEYS = {
    "+": () => zoom(0.5),
    "-": () => zoom(2),
    ArrowLeft: () => show(view.from - view.width / 5, view.width),
    ArrowRight: () => show(view.from + view.width / 5, view.width),
};
let grabbed = null;

document.getElementById("in").onclick = KEYS["+"];
document.getElementById("out").onclick = KEYS["-"];
document.getElementById("all").onclick = () => show(0, view.total);
axisChoice.onchange = chooseAxis;
canvas.onkeydown = (event) => KEYS[event.key]?.();
canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(event.deltaY === 0 ? 1 : event.deltaY > 0 ? 1.25 : 0.8, valueAt(event.offsetX));
};
canvas.onpointerdown = (event) => {
    grabbed = valueAt(event.offsetX);
    canvas.setPointerCapture(event.pointerId);
};
canvas.onpointerup = canvas.onpointercancel = () => (grabbed = null);
canvas.onpointerleave = () => (tip.hidden = true);
canvas.onpointermove = (event) =>
    grabbed === null ? hover(event) : show(view.from + grabbed - valueAt(event.offsetX), view.width);
addEventListener("resize", draw);

fillPage();
axisChoice.value = axis;
chooseAxis();
