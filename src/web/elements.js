// Making elements and writing numbers. Names only ever become text nodes, never markup.

export function element(tag, properties, ...children) {
	const made = Object.assign(document.createElement(tag), properties);
	made.append(...children);
	return made;
}

export function button(words, onclick) {
	return element("button", { type: "button", onclick }, words);
}

// A line whose changes a screen reader speaks.
export function statusLine() {
	return element("span", { role: "status", className: "status" });
}

// Halves round up, as in the text.
export function percent(part, whole) {
	return `${(whole ? Math.round((1000 * part) / whole) / 10 : 0).toFixed(1)}%`;
}

export function compare(a, b) {
	return (a > b) - (a < b);
}

export function addTo(counts, key, amount) {
	counts.set(key, (counts.get(key) || 0) + amount);
}

// The entries of such a map, the largest count first.
export function ranked(counts) {
	return [...counts].sort((a, b) => b[1] - a[1] || compare(a[0], b[0]));
}
