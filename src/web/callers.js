// The panel with the ways that lead to one function, and what it calls.
import { addTo, button, element, percent, ranked } from "./elements.js";
import { CHOICES, chooseSamples } from "./samples.js";
import { change, follow, setting } from "./settings.js";

const MOST_PATHS = 8;

// What lies beyond the entry to an interrupt or a system call is only what that interrupted.
function pathOf(callers) {
	const entry = callers.findIndex((caller) => caller.entry);
	const names = callers.slice(0, entry + 1 || undefined).map((caller) => caller.labels.function);
	return `< ${names.join(" < ") || "[not known]"}${entry < 0 ? "" : ` (${callers[entry].entry})`}`;
}

function listOf(heading, ticksByLine, total) {
	const lines = ranked(ticksByLine).map(([line, ticks]) =>
		element("p", {}, element("b", {}, percent(ticks, total)), ` ${line}`),
	);
	const rest = lines.splice(MOST_PATHS);
	if (rest.length) lines.push(element("p", {}, `[${rest.length} more]`));
	return [element("h3", {}, heading), ...lines];
}

function drawCallers(panel, data) {
	const title = setting("callers");
	const paths = new Map();
	const callees = new Map();
	let total = 0;

	panel.hidden = !title;
	if (!title) return;
	for (const [kind, ticks] of chooseSamples(data).taken) {
		const frames = [kind, ...kind.callers];
		const place = frames.findIndex((frame) => frame.labels.function === title);
		if (place < 0) continue;
		addTo(paths, pathOf(frames.slice(place + 1)), ticks);
		addTo(callees, place ? `> ${frames[place - 1].labels.function}` : "itself", ticks);
		total += ticks;
	}
	panel.replaceChildren(
		button("Close", () => change({ callers: "" })),
		...listOf(`Callers of ${title}, as shares of its total of ${total} ${data.unit}`, paths, total),
		...listOf("Where that goes", callees, total),
	);
}

export function addCallers(data) {
	const panel = element("aside", { id: "callers-panel", role: "status" });

	document.getElementById("explorer").append(panel);
	addEventListener("keydown", (event) => event.key === "Escape" && change({ callers: "" }));
	follow([...CHOICES, "callers"], () => drawCallers(panel, data));
}
