// The panel with the ways that lead to one function.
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

function drawCallers(panel, data) {
	const title = setting("callers");
	const paths = new Map();
	let own = 0;

	panel.hidden = !title;
	if (!title) return;
	for (const [kind, ticks] of chooseSamples(data).taken) {
		if (kind.labels.function !== title) continue;
		addTo(paths, pathOf(kind.callers), ticks);
		own += ticks;
	}
	panel.replaceChildren(
		button("Close", () => change({ callers: "" })),
		element("h3", {}, `Callers of ${title}, as shares of its own ${own} ${data.unit}`),
		...ranked(paths)
			.slice(0, MOST_PATHS)
			.map(([path, ticks]) => element("p", {}, element("b", {}, percent(ticks, own)), ` ${path}`)),
	);
	if (paths.size > MOST_PATHS) panel.append(element("p", {}, `[${paths.size - MOST_PATHS} more]`));
}

export function addCallers(data) {
	const panel = element("aside", { id: "callers-panel", role: "status" });

	document.getElementById("explorer").append(panel);
	addEventListener("keydown", (event) => event.key === "Escape" && change({ callers: "" }));
	follow([...CHOICES, "callers"], () => drawCallers(panel, data));
}
