// The flame graph, with zoom and search. It takes the place of the still one.
import { addTo, button, compare, element, percent, ranked, statusLine } from "./elements.js";
import { CHOICES, chooseSamples, grouping } from "./samples.js";
import { change, follow, searchBox, setting, sought } from "./settings.js";

const ROW_PIXELS = 24;
// As parts of the graph's width.
const NARROWEST_BOX = 1 / 600;
const SMALLEST_IN_LEGEND = 1 / 200;

// As frames_of() in formats/stacks.c has them: [name, subsystem], the outermost first.
function framesOf(data, kind) {
	const { labels } = kind;
	const frames = data.hasCallers
		? [kind, ...kind.callers].reverse().map((at) => [at.labels.function, at.labels.subsystem])
		: [labels.subsystem, labels.module, labels.function].map((name) => [name, labels.subsystem]);
	return data.labelled.includes(grouping(data))
		? [[labels[grouping(data)], ""], ...frames]
		: frames;
}

function growTree(data, chosen) {
	const root = { name: "all that is shown", ticks: 0, children: new Map(), depth: 0 };

	for (const [kind, ticks] of chosen.shown) {
		let parent = root;
		root.ticks += ticks;
		for (const [name, subsystem] of framesOf(data, kind)) {
			const { children, depth } = parent;
			if (!children.has(name))
				children.set(name, {
					name,
					subsystem,
					parent,
					ticks: 0,
					children: new Map(),
					depth: depth + 1,
				});
			parent = children.get(name);
			parent.ticks += ticks;
		}
	}
	return root;
}

function childrenOf(node) {
	return [...node.children.values()].sort((a, b) => b.ticks - a.ticks || compare(a.name, b.name));
}

// The zoom is kept as the names on the way to a box, a line each.
function wayTo(node) {
	return node.parent ? `${wayTo(node.parent)}${node.name}\n` : "";
}

function findZoomed(root) {
	let node = root;
	for (const name of setting("zoom").split("\n")) {
		if (!node.children.has(name)) break;
		node = node.children.get(name);
	}
	return node;
}

function isMatch(node, wanted) {
	return wanted !== "" && node.parent !== undefined && node.name.toLowerCase().includes(wanted);
}

// A match below another is in that one's ticks already.
function ticksMatching(node, wanted) {
	if (isMatch(node, wanted)) return node.ticks;
	return [...node.children.values()].reduce((sum, child) => sum + ticksMatching(child, wanted), 0);
}

function describe(flame, ticks) {
	return `${ticks} ${flame.data.unit}, ${percent(ticks, flame.chosen.whole)} of ${flame.chosen.of}`;
}

function addBox(flame, node, left, width) {
	const words = `${node.name}: ${describe(flame, node.ticks)}`;
	const box = button(node.name, () => change({ zoom: wayTo(node) }, true));
	const tell = () => {
		flame.details.textContent = words;
	};

	Object.assign(box, { title: words, tabIndex: -1, node, onfocus: tell, onmouseenter: tell });
	Object.assign(box.style, {
		left: `${100 * left}%`,
		width: `${100 * width}%`,
		top: `${node.depth * ROW_PIXELS}px`,
		background: flame.data.colours.get(node.subsystem) || "",
	});
	flame.boxes.set(node, box);
}

function addBranch(flame, node, left, whole) {
	let next = left;

	addBox(flame, node, left, whole ? node.ticks / whole : 1);
	for (const child of childrenOf(node)) {
		if (child.ticks / whole >= NARROWEST_BOX) addBranch(flame, child, next, whole);
		next += child.ticks / whole;
	}
}

function drawBoxes(flame) {
	const zoomed = findZoomed(flame.root);
	const hadFocus = flame.graph.contains(document.activeElement);

	flame.boxes = new Map();
	for (let above = zoomed.parent; above; above = above.parent) {
		addBox(flame, above, 0, 1);
		flame.boxes.get(above).className = "above";
	}
	addBranch(flame, zoomed, 0, zoomed.ticks);
	flame.graph.replaceChildren(...flame.boxes.values());
	flame.graph.style.height = `${(1 + Math.max(...[...flame.boxes.keys()].map((node) => node.depth))) * ROW_PIXELS}px`;
	flame.reset.disabled = zoomed === flame.root;
	flame.boxes.get(zoomed).tabIndex = 0;
	flame.boxes.get(zoomed).onfocus();
	if (hadFocus) flame.boxes.get(zoomed).focus({ preventScroll: true });
}

function markMatches(flame) {
	const wanted = sought("search");

	flame.graph.classList.toggle("searched", wanted !== "");
	for (const [node, box] of flame.boxes) box.classList.toggle("match", isMatch(node, wanted));
	flame.found.textContent =
		wanted && `Matches: ${describe(flame, ticksMatching(flame.root, wanted))}`;
}

function drawLegend(flame) {
	const ticks = new Map();

	for (const [kind, amount] of flame.chosen.shown) addTo(ticks, kind.labels.subsystem, amount);
	flame.legend.replaceChildren();
	for (const [name, amount] of ranked(ticks)) {
		const swatch = element("i", { style: `background:${flame.data.colours.get(name)}` });
		if (amount / flame.root.ticks >= SMALLEST_IN_LEGEND)
			flame.legend.append(element("span", {}, swatch, name));
	}
}

function pressInGraph(flame, event) {
	const { node } = event.target;
	const row = [...flame.boxes.keys()].filter((other) => other.depth === node.depth);
	const next = {
		ArrowUp: node.parent,
		ArrowDown: childrenOf(node)[0],
		ArrowLeft: row[row.indexOf(node) - 1],
		ArrowRight: row[row.indexOf(node) + 1],
	};

	if (event.altKey) return;
	if (event.key === "Escape") change({ zoom: "" }, true);
	if (event.key in next) event.preventDefault();
	flame.boxes.get(next[event.key])?.focus();
}

export function addFlame(data) {
	const still = document.querySelector("svg.flame");
	const flame = {
		data,
		graph: element("div", { className: "flame", role: "group", ariaLabel: "Flame graph" }),
		reset: button("Reset zoom", () => change({ zoom: "" }, true)),
		found: statusLine(),
		details: element("p", { className: "details" }),
		legend: still.nextElementSibling,
	};
	const search = searchBox("search", "Search the graph");
	const hint = "Click a box to zoom in, and one above it to go back. Keys: arrows, Enter, Esc.";

	flame.graph.onkeydown = (event) => pressInGraph(flame, event);
	still.replaceWith(
		element("p", { className: "tools" }, search, flame.reset, flame.found),
		element("p", { className: "hint" }, hint),
		flame.details,
		flame.graph,
	);
	follow(CHOICES, () => {
		flame.chosen = chooseSamples(data);
		flame.root = growTree(data, flame.chosen);
		drawLegend(flame);
	});
	follow([...CHOICES, "zoom"], () => drawBoxes(flame));
	follow([...CHOICES, "zoom", "search"], () => markMatches(flame));
}
