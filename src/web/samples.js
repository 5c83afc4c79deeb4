// The samples that the page carries, and those that the reader's settings choose.
// formats/html_data.c describes the data.
import { addTo } from "./elements.js";
import { setting } from "./settings.js";

// The settings that choose samples.
export const CHOICES = ["by", "idle", "span", "within"];

export function loadSamples(text) {
	const data = JSON.parse(text);
	const string = (number) => data.strings[number];

	data.colours = new Map(data.colours);
	data.functions = data.functions.map(([title, module, subsystem, entry, isIdle, isShown]) => ({
		labels: { function: string(title), module: string(module), subsystem: string(subsystem) },
		entry: string(entry),
		isIdle,
		isShown,
	}));
	data.kinds = data.kinds.map(([number, stack, isTaken, ...labels]) => {
		const kind = { ...data.functions[number], isTaken, callers: [] };
		kind.labels = { ...kind.labels };
		data.labelled.forEach((name, place) => {
			kind.labels[name] = string(labels[place]);
		});
		for (let link = stack; link; link = data.stacks[link - 1][1])
			kind.callers.push(data.functions[data.stacks[link - 1][0]]);
		return kind;
	});
	const isOffered = (by) =>
		by === data.by || data.kinds.some((kind) => kind.labels[by] !== "[unknown]");

	data.groupings = ["function", "module", "subsystem", ...data.labelled.filter(isOffered)];
	return data;
}

export function grouping(data) {
	return data.groupings.includes(setting("by")) ? setting("by") : data.by;
}

export function hidesIdle(data) {
	return setting("idle") ? setting("idle") === "hide" : data.hidesIdle;
}

// The numbers of the first and last period of a setting such as "3-8", or null.
export function spanOf(data, name) {
	const ends = setting(name).split("-").map(Number);
	return ends.length === 2 && ends[0] <= ends[1] && ends.every((end) => data.periods[end])
		? ends
		: null;
}

// The row that was opened, as [grouping, label], or null.
export function openedRow() {
	return setting("within")
		.match(/^(\w+):(.*)$/)
		?.slice(1);
}

function ticksByKind(data) {
	const span = spanOf(data, "span");
	const sets = span ? data.periods.slice(span[0], span[1] + 1) : [data];
	const ticks = new Map();

	for (const { portions } of sets)
		for (let i = 0; i < portions.length; i += 2)
			addTo(ticks, data.kinds[portions[i]], portions[i + 1]);
	return ticks;
}

// `shown` have rows. `taken` also has those that only count for their callers. Shares are of
// `whole`, which no filter changes, so that a function has one share everywhere on the page.
export function chooseSamples(data) {
	const opened = openedRow();
	const skipsIdle = hidesIdle(data);
	const chosen = { shown: [], taken: [], whole: 0 };

	chosen.of = `${skipsIdle ? "busy" : "all"} ${data.unit}`;
	for (const [kind, ticks] of ticksByKind(data)) {
		if (kind.isIdle && skipsIdle) continue;
		chosen.whole += ticks;
		if (!kind.isTaken || (opened && kind.labels[opened[0]] !== opened[1])) continue;
		chosen.taken.push([kind, ticks]);
		if (kind.isShown) chosen.shown.push([kind, ticks]);
	}
	return chosen;
}
