// Choosing a span on the timeline that kticks drew. Places on it are in the units of its viewBox.
import { button, element, statusLine } from "./elements.js";
import { spanOf } from "./samples.js";
import { change, follow } from "./settings.js";

// A pointer that moves less than this has clicked.
const DRAG_PIXELS = 4;

// In the zone that the page names, whichever the browser is in.
function clockTime(period, milliseconds) {
	const zoneSeconds = period.zones[Number(milliseconds >= period.end)];
	const shifted = new Date(milliseconds + 1000 * zoneSeconds);
	return shifted.toISOString().slice(0, 19).replace("T", " ");
}

function describeSpan({ periods }, [first, last]) {
	const start = clockTime(periods[first], periods[first].start);
	const end = clockTime(periods[last], periods[last].end);
	return `${start} to ${start.slice(0, 10) === end.slice(0, 10) ? end.slice(11) : end}`;
}

// The last period that starts at or before the place, or else the first.
function periodBefore({ periods }, place) {
	return Math.max(
		0,
		periods.findLastIndex((period) => period.left <= place),
	);
}

function periodNear(data, place) {
	const number = periodBefore(data, place);
	const next = data.periods[number + 1];
	return next && next.left - place < place - data.periods[number].right ? number + 1 : number;
}

// A drag takes the periods that it touches, and a click the nearest.
function spanBetween(data, one, other) {
	const [left, right] = [Math.min(one, other), Math.max(one, other)];
	const before = periodBefore(data, left);
	const first = before + (data.periods[before].right < left);
	const last = periodBefore(data, right);
	return first <= last ? [first, last] : [periodNear(data, left), periodNear(data, left)];
}

function placesOf({ periods }, span) {
	const [first, last] = span || [0, periods.length - 1];
	return [periods[first].left, periods[last].right];
}

function placeAt(chart, event) {
	const [left, right] = placesOf(chart.data, spanOf(chart.data, "magnify"));
	const box = chart.lanes.getBoundingClientRect();
	return left + (right - left) * Math.min(1, Math.max(0, (event.clientX - box.left) / box.width));
}

function shade(chart, span) {
	const [left, right] = placesOf(chart.data, spanOf(chart.data, "magnify"));
	const [start, end] = placesOf(chart.data, span).map((place) => (place - left) / (right - left));

	chart.shade.hidden = !span;
	Object.assign(chart.shade.style, { left: `${100 * start}%`, width: `${100 * (end - start)}%` });
}

function tellValues(chart, number) {
	const { values } = chart.data.periods[number];
	chart.details.textContent = `${describeSpan(chart.data, [number, number])}: ${values}`;
}

function chooseSpan(span, isStep) {
	change({ span: span?.join("-") }, isStep);
}

function followPointer(chart) {
	const { lanes, data } = chart;
	let press = null;
	const spanTo = (event) =>
		Math.abs(event.clientX - press.clientX) < DRAG_PIXELS
			? press.target.dataset.span?.split("-") || spanBetween(data, press.place, press.place)
			: spanBetween(data, press.place, placeAt(chart, event));

	lanes.onpointerdown = (event) => {
		if (event.button !== 0) return;
		press = { clientX: event.clientX, target: event.target, place: placeAt(chart, event) };
		if (event.isTrusted) lanes.setPointerCapture(event.pointerId);
	};
	lanes.onpointermove = (event) => {
		tellValues(chart, periodNear(data, placeAt(chart, event)));
		if (press) shade(chart, spanTo(event));
	};
	lanes.onpointerup = (event) => {
		if (press) chooseSpan(spanTo(event), true);
		lanes.onpointercancel();
	};
	lanes.onpointercancel = () => {
		press = null;
		shade(chart, spanOf(data, "span"));
	};
}

// Arrows move the span, and with Shift they widen it.
function pressOnTimeline({ data }, event) {
	const end = data.periods.length - 1;
	const [first, last] = spanOf(data, "span") || [end + 1, -1];
	const next = { ArrowLeft: first - 1, ArrowRight: last + 1, Home: 0, End: end }[event.key];
	const number = Math.min(end, Math.max(0, next));

	if (event.key === "Escape") chooseSpan(null, true);
	if (next === undefined || event.altKey) return;
	event.preventDefault();
	chooseSpan(event.shiftKey ? [Math.min(first, number), Math.max(last, number)] : [number, number]);
}

function magnify({ data, lanes }) {
	const [left, right] = placesOf(data, spanOf(data, "magnify"));
	const labels = document.querySelectorAll("#timeline .axis span");

	for (const lane of lanes.querySelectorAll("svg"))
		Object.assign(lane.viewBox.baseVal, { x: left, width: right - left });
	labels.forEach((label, number) => {
		const place = left + ((right - left) * number) / (labels.length - 1);
		const period = data.periods[periodBefore(data, place)];
		const time =
			place === period.right ? period.end : period.start + (place - period.left) * data.unitMs;
		label.written ??= label.textContent;
		label.textContent = spanOf(data, "magnify") ? clockTime(period, time) : label.written;
	});
}

function addSpanControls(chart) {
	const { data } = chart;
	const status = statusLine();
	const closer = button("Magnify it", () =>
		change({ magnify: spanOf(data, "span").join("-") }, true),
	);
	const all = button("Show the whole log", () => change({ span: "", magnify: "" }, true));

	document.getElementById("controls").append(status, closer, all);
	follow(["span", "magnify"], () => {
		const span = spanOf(data, "span");
		status.textContent = span ? `Span: ${describeSpan(data, span)}` : "";
		closer.hidden = !span;
		all.hidden = !span && !spanOf(data, "magnify");
		if (span && span[0] === span[1]) tellValues(chart, span[0]);
		shade(chart, span);
	});
}

function linkIncidents() {
	for (const incident of document.querySelectorAll(".finding[data-span]")) {
		const show = () => {
			change({ span: incident.dataset.span, magnify: "" }, true);
			document.getElementById("timeline").scrollIntoView();
		};
		incident.prepend(button("Choose this span", show));
	}
}

export function addTimeline(data) {
	const hint =
		"Click or drag to choose a span for the graph and table below. Keys: arrows, Shift, Esc.";
	const chart = {
		data,
		lanes: document.querySelector(".lanes"),
		shade: element("div", { className: "shade" }),
		details: element("p", { className: "details" }),
	};

	chart.lanes.before(element("p", { className: "hint" }, hint), chart.details);
	chart.lanes.append(chart.shade);
	chart.lanes.tabIndex = 0;
	chart.lanes.onkeydown = (event) => pressOnTimeline(chart, event);
	followPointer(chart);
	addSpanControls(chart);
	linkIncidents();
	follow(["magnify"], () => magnify(chart));
}
