// Sorting and filtering, for any table. A heading with data-whole is over counts that add up.
import { compare, element, percent, statusLine } from "./elements.js";
import { change, follow, searchBox, setting, sought } from "./settings.js";

const FEWEST_TO_FILTER = 12;
const SUFFIXES = { k: 1e3, M: 1e6, G: 1e9, T: 1e12 };

function headings(table) {
	return [...table.tHead.rows[0].cells];
}

function numberIn(text) {
	const number = /^[+-]?0x/.test(text) ? Number.parseInt(text, 16) : Number.parseFloat(text);
	return Number.isNaN(number) ? -Number.MAX_VALUE : number * (SUFFIXES[text.slice(-1)] || 1);
}

// The setting is the column's number from 1, negative for descending.
function sortRows(table) {
	const order = Number(setting(`sort-${table.id}`));
	const column = Math.abs(order) - 1;
	const heading = headings(table)[column];
	const keyOf = (row) => {
		if (!heading) return row.firstPlace;
		const text = row.cells[column].textContent;
		return heading.classList.contains("n") || /^[+-]0x/.test(text) ? numberIn(text) : text;
	};
	const rows = [...table.tBodies[0].rows].map((row, place) => {
		row.firstPlace ??= place;
		return { row, key: keyOf(row), place };
	});
	const sign = heading && order < 0 ? -1 : 1;

	for (const other of headings(table)) other.ariaSort = "none";
	if (heading) heading.ariaSort = order < 0 ? "descending" : "ascending";
	rows.sort((a, b) => sign * compare(a.key, b.key) || a.row.firstPlace - b.row.firstPlace);
	if (rows.some(({ place }, now) => place !== now))
		for (const { row } of rows) table.tBodies[0].append(row);
}

function makeHeadingsSort(table) {
	const name = `sort-${table.id}`;
	headings(table).forEach((heading, column) => {
		if (heading.onclick) return;
		const first = (column + 1) * (heading.classList.contains("n") ? -1 : 1);
		heading.replaceChildren(element("button", { type: "button" }, heading.textContent));
		heading.onclick = () => change({ [name]: Number(setting(name)) === first ? -first : first });
	});
}

// Where there is a total, only the name counts: a caller's name would add ticks that are not its.
function filterRows(table, status) {
	const wanted = sought(`filter-${table.id}`);
	const summed = headings(table).filter((heading) => heading.dataset.whole);
	const isSearched = (cell) => cell.cellIndex === 0 || !(summed.length || cell.matches(".n"));
	const rows = [...table.tBodies[0].rows];
	const kept = rows.filter((row) => {
		row.hidden = ![...row.cells].some(
			(cell) => isSearched(cell) && cell.textContent.toLowerCase().includes(wanted),
		);
		return !row.hidden;
	});
	const totals = summed.map(({ cellIndex, dataset }) => {
		const sum = kept.reduce((total, row) => total + Number(row.cells[cellIndex].textContent), 0);
		return `${sum} ${dataset.unit}, ${percent(sum, Number(dataset.whole))}`;
	});

	if (table.tFoot) table.tFoot.hidden = wanted !== "";
	status.textContent = [`${kept.length} of ${rows.length} rows`, ...totals].join(", ");
}

// Returns what to call after the rows or headings have been replaced.
export function enliven(table) {
	const status = statusLine();
	const filter = `filter-${table.id}`;

	if (table.querySelector("[data-whole]") || table.tBodies[0].rows.length >= FEWEST_TO_FILTER)
		table.parentNode.before(
			element("p", { className: "tools" }, searchBox(filter, "Filter the rows"), status),
		);
	makeHeadingsSort(table);
	follow([`sort-${table.id}`], () => sortRows(table));
	follow([filter], () => filterRows(table, status));
	return () => {
		makeHeadingsSort(table);
		sortRows(table);
		filterRows(table, status);
	};
}
