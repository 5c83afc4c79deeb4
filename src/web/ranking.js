// The ranked table and its controls. Until the reader chooses something, it is the one that kticks
// wrote.
import { addTo, button, element, percent, ranked } from "./elements.js";
import { CHOICES, chooseSamples, grouping, hidesIdle, openedRow, spanOf } from "./samples.js";
import { change, follow } from "./settings.js";

function capitalised(words) {
	return words === "cpu" ? "CPU" : words[0].toUpperCase() + words.slice(1);
}

const FOLLOWS_FROM_FUNCTION = ["function", "module", "subsystem"];

// For each row, the ticks in it and below it, and those of its own by their nearest caller.
function studyCalls(chosen, by) {
	const calls = { totals: new Map(), nearest: new Map() };

	for (const [kind, ticks] of chosen.taken) {
		const title = kind.labels.function;
		for (const name of new Set([kind, ...kind.callers].map((frame) => frame.labels[by])))
			addTo(calls.totals, name, ticks);
		if (!calls.nearest.has(title)) calls.nearest.set(title, new Map());
		if (kind.callers[0]) addTo(calls.nearest.get(title), kind.callers[0].labels.function, ticks);
	}
	return calls;
}

function countRows(chosen, by) {
	const ticks = new Map();
	const subsystems = new Map();
	const count = ({ labels }, amount) => {
		addTo(ticks, labels[by], amount);
		subsystems.set(labels[by], labels.subsystem);
	};

	for (const [kind, amount] of chosen.shown) count(kind, amount);
	for (const [kind] of FOLLOWS_FROM_FUNCTION.includes(by) ? chosen.taken : [])
		for (const caller of kind.callers) if (caller.isShown) count(caller, 0);
	return ranked(ticks).map(([title, own]) => ({ title, own, subsystem: subsystems.get(title) }));
}

function chooseColumns(data, chosen, by) {
	const share = (ticks) => percent(ticks, chosen.whole);
	const columns = [
		{ words: capitalised(by), text: (row) => row.title },
		{ words: capitalised(data.unit), text: (row) => `${row.own}`, isNumber: true },
		{ words: `Share of ${chosen.of}`, text: (row) => share(row.own), isNumber: true },
	];
	if (FOLLOWS_FROM_FUNCTION.includes(by) && data.hasCallers) {
		const { totals, nearest } = studyCalls(chosen, by);
		const total = (row) => (totals.has(row.title) ? share(totals.get(row.title)) : "-");
		const caller = (row) => ranked(nearest.get(row.title) || [])[0]?.[0] || "-";
		columns.push({ words: "Share with what it calls", text: total, isNumber: true });
		if (by === "function") columns.push({ words: "Main caller", text: caller });
	}
	if (by === "function") columns.push({ words: "Subsystem", text: (row) => row.subsystem || "-" });
	return columns;
}

function makeRow(tag, columns, textOf) {
	const cells = columns.map((column) => {
		const text = textOf(column);
		const cell = element(tag, { className: column.isNumber ? "n" : "" }, text);
		if (column.isNumber && text.endsWith("%")) cell.style.setProperty("--w", text);
		return cell;
	});
	return element("tr", {}, ...cells);
}

function makeParts(data) {
	const chosen = chooseSamples(data);
	const columns = chooseColumns(data, chosen, grouping(data));
	const rows = countRows(chosen, grouping(data));
	const rest = rows.splice(data.height || rows.length);
	const head = makeRow("th", columns, (column) => column.words);
	const rowOf = (row) => makeRow("td", columns, (column) => column.text(row));
	const parts = [element("thead", {}, head), element("tbody", {})];
	const own = rest.reduce((sum, row) => sum + row.own, 0);

	Object.assign(head.cells[1].dataset, { whole: chosen.whole, unit: data.unit });
	for (const row of rows) parts[1].append(rowOf(row));
	if (rest.length) parts.push(element("tfoot", {}, rowOf({ title: `[${rest.length} more]`, own })));
	return parts;
}

function makeNamesOpen(table, data) {
	const by = grouping(data);
	if (by === "function" && !data.hasCallers) return;
	for (const { cells } of table.tBodies[0].rows) {
		const title = cells[0].textContent;
		const changes =
			by === "function"
				? { callers: title }
				: { by: "function", within: `${by}:${title}`, zoom: "", "filter-ranking": "" };
		const opener = button(title, () => change(changes, by !== "function"));
		opener.title = by === "function" ? "Show its callers and callees" : "Show its functions";
		cells[0].replaceChildren(opener);
	}
}

function addControls(data) {
	const options = data.groupings.map((value) => element("option", { value }, capitalised(value)));
	const select = element("select", { autocomplete: "off" }, ...options);
	const idle = element("input", { type: "checkbox", autocomplete: "off" });
	const leave = button("", () => change({ by: openedRow()[0], within: "", zoom: "" }, true));

	select.onchange = () => change({ by: select.value, zoom: "" });
	idle.onchange = () => change({ idle: idle.checked ? "hide" : "show" });
	document
		.getElementById("controls")
		.append(
			element("label", {}, "Group by ", select),
			element("label", {}, idle, " Hide idle"),
			leave,
		);
	follow(CHOICES, () => {
		select.value = grouping(data);
		idle.checked = hidesIdle(data);
		leave.hidden = !openedRow();
		leave.textContent = `Only ${openedRow()?.join(" ")}: go back`;
	});
}

export function addRanking(data, table, refresh) {
	const written = [...table.children];

	addControls(data);
	follow(CHOICES, () => {
		const isAsWritten =
			grouping(data) === data.by &&
			hidesIdle(data) === data.hidesIdle &&
			!spanOf(data, "span") &&
			!openedRow();
		table.replaceChildren(...(isAsWritten ? written : makeParts(data)));
		makeNamesOpen(table, data);
		refresh();
	});
}
